// Checking a benchmark's data before it is released. What it reports is for the maintainer alone.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/folder.hpp"
#include "stats/agreement.hpp"

namespace voxtally {

struct GroupSize {
  std::string split{};
  std::string task{};
  /// "all", or the id of a subgroup.
  std::string group{};
  std::size_t cases = 0;
  std::size_t patients = 0;
  /// Too small to be judged or, on a private split, to be published.
  bool too_small = false;
};

struct ReaderAgreement {
  std::string split{};
  std::string task{};
  stats::Agreement agreement{};
};

struct Audit {
  std::vector<GroupSize> sizes{};
  std::vector<ReaderAgreement> readers{};
};

/// Leaks between splits and unmet quotas are recorded as errors. Odd references and the cases that
/// need adjudication are warnings.
Audit audit_benchmark(const BenchmarkFolder& folder, Runtime& runtime);

}  // namespace voxtally
