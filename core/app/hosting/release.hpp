// releases.json: the hashes of the references and rules that each release stands for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/evidence.hpp"
#include "app/hosting/folder.hpp"
#include "app/open_task.hpp"

namespace voxtally {

inline constexpr std::string_view kReleasesFile = "releases.json";

/// One task's data on one split.
struct PinnedData {
  std::string split{};
  std::string task{};
  std::string reference_sha256{};
  /// Empty where there is no metadata.
  std::string metadata_sha256{};

  bool operator==(const PinnedData&) const = default;
};

struct Release {
  std::string name{};
  std::string date{};
  std::string note{};
  /// Of all in the definition that can change a figure. Titles and descriptions cannot.
  std::string rules_sha256{};
  std::vector<PinnedData> data{};
};

/// Oldest first. Empty where the benchmark has made no release.
std::vector<Release> read_releases(const BenchmarkFolder& folder);

/// Of all in a task's definition that can change its case tables.
std::string task_sha256(const TaskSpec& spec);

/// Where there are releases, these throw an Error unless the last is the definition's release and
/// has the same rules, or the same data on a split.
void require_released_rules(const BenchmarkFolder& folder, std::span<const Release> releases);
void require_released_data(const BenchmarkFolder& folder, std::span<const Release> releases,
                           const Split& split, std::span<const TaskEvidence> tasks);

/// Hashes all references, writes the private splits' public lists of cases, and records the
/// release. An empty name keeps the definition's; another is written to the definition. A release
/// can be made again until a score or an access has been published under it.
Release make_release(const BenchmarkFolder& folder, Release release, Workbench& workbench);

/// Where the public list of a private split's cases is, in the benchmark's folder.
std::string case_list_path(const Split& split, const Task& task);

}  // namespace voxtally
