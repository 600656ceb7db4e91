// The public interface of the voxtally library.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

/// The flags of `voxtally compare`.
struct CompareOptions {
  /// Empty to infer it from the files.
  std::string kind{};
  /// Empty for the usual ones.
  std::vector<std::string> metrics{};
  /// The kind's options as text, such as {"tolerance_mm", "1.5"} or {"shape", "256x256"}.
  std::map<std::string, std::string> options{};
  /// "error", "worst" or "empty".
  std::string missing = "error";
  /// A table whose first column is the case id, and the columns to read from it.
  std::string metadata{};
  std::string patient{};
  std::vector<std::string> by{};
  /// The name that seeds the draws.
  std::string dataset{};
  int bootstrap = 2000;
  /// 0 for one a processor.
  int threads = 0;
};

/// The flags of `voxtally score`.
struct ScoreOptions {
  /// Empty for the first public split.
  std::string split{};
  /// The task of files that name none.
  std::string task{};
  /// The folder that holds the split, where it is not the benchmark's.
  std::string references{};
  /// Subgroups beside the benchmark's own.
  std::vector<std::string> by{};
  /// In place of the benchmark's number of draws.
  std::optional<int> bootstrap{};
  /// 0 for one a processor.
  int threads = 0;
};

/// A row of the summary. An undefined number is NaN.
struct Score {
  std::string task{};
  std::string subgroup{};
  std::string class_name{};
  std::string metric{};
  double value = 0;
  double low = 0;
  double high = 0;
  std::size_t cases = 0;
};

struct Result {
  std::vector<Score> scores{};
  /// The bytes that `--json` writes.
  std::string json{};
  /// Warnings and hints, a line each.
  std::vector<std::string> notes{};
};

/// Paths name files, folders or zips. On bad input these throw a std::runtime_error whose message
/// lists every problem.
Result compare(const std::string& reference, const std::string& prediction,
               const CompareOptions& options = {});
Result score(const std::string& benchmark, const std::string& submission,
             const ScoreOptions& options = {});

std::string_view version();

}  // namespace voxtally
