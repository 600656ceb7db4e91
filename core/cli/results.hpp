// What `compare` and `score` do with their evaluation: the table, and the files that flags ask for.
#pragma once

#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "cli/command.hpp"
#include "cli/result_files.hpp"
#include "evaluation/evaluation.hpp"

namespace voxtally {

/// Empty for no file, and "-" for standard output in place of the table.
struct ResultPaths {
  std::string json{};
  std::string cases{};
  std::string summary{};
  std::string html{};
  std::string receipt{};

  [[nodiscard]] std::vector<std::string> all() const {
    return {json, cases, summary, html, receipt};
  }
  bool operator==(const ResultPaths&) const = default;
};

void add_result_arguments(Command& command, ResultPaths& paths);

void write_results(const ResultPaths& paths, const SplitEvaluation& evaluation, ThreadPool& pool);

}  // namespace voxtally
