// A benchmark's folder as its maintainer keeps it: definition, ledger, submissions and labels.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/benchmark.hpp"
#include "app/hosting/ledger.hpp"
#include "app/hosting/manifest.hpp"

namespace voxtally {

inline constexpr std::string_view kPrivateFolder = "private";
inline constexpr std::string_view kSubmissionsFolder = "submissions";
inline constexpr std::string_view kLeaderboardFile = "leaderboard.json";

struct BenchmarkFolder {
  /// `private_folder` is empty for the usual place, which need not exist.
  explicit BenchmarkFolder(const std::string& folder, const std::string& private_folder = "");

  [[nodiscard]] std::string path_of(std::string_view file) const;
  /// The folder that holds a split's references.
  [[nodiscard]] const Source& data_of(const Split& split) const;
  /// Whether any task's references for the split are at hand.
  [[nodiscard]] bool has_labels(const Split& split) const;
  /// Whether private splits score only what the ledger has admitted.
  [[nodiscard]] bool is_gated() const;
  /// The published leaderboard, or null. Throws an Error where the ledger that it shows is not the
  /// beginning of the present one.
  [[nodiscard]] Json published() const;

  std::string path;
  Source files;
  Benchmark benchmark;
  std::string private_path;
  Source private_files;
  std::optional<Ledger> ledger;
};

bool has_references(const Benchmark& benchmark, const Source& data, const Split& split);

struct Submission {
  std::string id{};
  /// Its folder or zip.
  std::string path{};
  Source files{};
  Manifest manifest{};

  [[nodiscard]] const std::string& model() const {
    return manifest.model.empty() ? id : manifest.model;
  }
};

/// The names of the folders and zips in `submissions/`, ascending.
std::vector<std::string> submission_ids(const BenchmarkFolder& folder);

/// Throws an Error where there is none of this id, its manifest is wrong, or a link leads out of
/// it.
Submission open_submission(const BenchmarkFolder& folder, const std::string& id);

/// The encrypted predictions `SPLIT.zip.age`, or null.
const File* sealed_predictions(const Submission& submission, const Split& split);

/// The readable files that the submission itself holds for a split; maybe none. Files that name no
/// split belong to `usual_split`.
Source own_predictions(const Benchmark& benchmark, const Submission& submission, const Split& split,
                       const Split& usual_split);

/// The first public split or, with none, the first.
const Split& usual_split(const Benchmark& benchmark);

/// As `own_predictions`, but for a private split those in the private folder come first.
Source predictions_for(const BenchmarkFolder& folder, const Submission& submission,
                       const Split& split);

/// What the ledger knows the predictions by: the hash of the encrypted file or, with none, of the
/// list of the files' hashes and paths. Empty where the submission has nothing for the split.
std::string submission_sha256(const BenchmarkFolder& folder, const Submission& submission,
                              const Split& split);

/// Today in UTC, as YYYY-MM-DD, or `typed` where one is given. Throws an Error if that is no date.
std::string date_or_today(const std::string& typed);

}  // namespace voxtally
