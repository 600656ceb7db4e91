// The `hosting` block of a benchmark: the rules of its leaderboard and its held-out test.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace voxtally {

class Fields;

/// How often a private split may be used while its cases stay.
struct Quota {
  /// 0 for no limit.
  std::size_t accesses = 0;
  /// "team" or "benchmark".
  std::string per = "team";
};

/// What may be published of a private split.
struct Privacy {
  int decimals = 3;
  std::size_t min_patients = 11;
  /// The score of each run is another look at the labels.
  std::size_t most_runs_shown = 0;

  [[nodiscard]] double round(double value) const;
  /// A p-value is cut off, so that it stays on its side of 0.05, but is never shown as zero.
  [[nodiscard]] double round_p(double p) const;
};

/// Results that are neither computed nor published.
struct Embargo {
  std::vector<std::string> submissions{};
  std::vector<std::string> splits{};
};

/// What `split` aims for and `audit` checks. All names are columns of the metadata or references.
struct DataRules {
  std::vector<std::string> balance{};
  /// Like the patient, no value of these may occur in two splits.
  std::vector<std::string> disjoint{};
  /// Each combination of these columns' values needs `least_cell_cases`, over all splits.
  std::vector<std::string> cell_columns{};
  std::size_t least_cell_cases = 0;
  bool equal_splits = false;
  std::vector<std::string> readers{};
};

struct Hosting {
  /// The `age` recipient for predictions on private splits.
  std::string public_key{};
  std::string repository{};
  /// Fields of the manifest, as "team" or "compute.epochs".
  std::vector<std::string> required{};
  /// The most that a run may use, by field of the manifest.
  std::map<std::string, double> budget{};
  /// By task id: further names of datasets that hold the task's cases.
  std::map<std::string, std::vector<std::string>, std::less<>> same_data{};
  Quota quota{};
  /// Of one task on a private split.
  std::size_t max_runs = 10;
  bool require_reproduction = false;
  Privacy privacy{};
  Embargo embargo{};
  /// Submissions hold per-case scores that another tool computed, in place of predictions.
  bool imported = false;
  DataRules audit{};
};

/// `required_runs` are those that the benchmark's statistics ask for.
Hosting read_hosting(const Fields& fields, int required_runs);

}  // namespace voxtally
