// `SPLIT/TASK/cases.csv`: the public list of a private split's cases.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "dataset/reader.hpp"
#include "hosting/folder.hpp"

namespace voxtally {

/// Within the benchmark's folder.
std::string case_list_path(const Split& split, const Task& task);

std::string case_list_csv(const Reference& reference);

/// Throws an Error where the file at `path` is something else than such a list.
void require_case_list(const std::string& path);

class CaseList {
 public:
  /// Throws an Error where there is no list.
  CaseList(const BenchmarkFolder& folder, const Split& split, const Task& task);

  static bool exists(const BenchmarkFolder& folder, const Split& split, const Task& task) {
    return folder.files.find(case_list_path(split, task)) != nullptr;
  }

  /// Ascending.
  [[nodiscard]] std::vector<std::string> cases() const;
  /// With pooled frames replaced by their cases.
  [[nodiscard]] std::vector<std::string> cases_of(std::span<const std::string> found) const;
  /// By the id of a case or, where they are pooled, of a frame.
  [[nodiscard]] const std::map<std::string, std::string>& case_of() const { return case_of_; }

 private:
  std::map<std::string, std::string> case_of_;
};

}  // namespace voxtally
