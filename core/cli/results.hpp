// What `compare` and `score` do with their evidence: the table, and the files that flags ask for.
#pragma once

#include <string>
#include <vector>

#include "app/evidence.hpp"
#include "app/json.hpp"
#include "cli/command.hpp"

namespace voxtally {

inline constexpr std::string_view kStandardOutput = "-";

/// Empty for no file, and "-" for standard output in place of the table.
struct ResultPaths {
  std::string json{};
  std::string cases{};
  std::string summary{};
  std::string html{};
  std::string receipt{};

  bool operator==(const ResultPaths&) const = default;
};

void add_result_arguments(Command& command, ResultPaths& paths);

/// Throws a UsageError where a result would replace one of `inputs`, or another result.
void protect_inputs(const ResultPaths& paths, std::vector<std::string> inputs);
void protect_files(const std::vector<std::string>& results, std::vector<std::string> inputs);

/// To a file, or to standard output.
void write_result(const std::string& path, const std::string& bytes);

void write_results(const ResultPaths& paths, const Evidence& evidence, const Json& analysis);

}  // namespace voxtally
