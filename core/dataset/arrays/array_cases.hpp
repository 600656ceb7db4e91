// Cases that are given as arrays, of any kind. docs/arrays.md says which arrays a kind takes.
#pragma once

#include "dataset/arrays/array_view.hpp"
#include "dataset/reader.hpp"

namespace voxtally {

class ArrayCases {
 public:
  /// `context` outlives it. Only segmentation and phases read declared classes.
  explicit ArrayCases(const TaskContext& context) : context_(context) {}

  /// These throw an Error on bad arrays or a repeated case, and then change nothing. An array with
  /// no strides has its last axis fastest.
  void add(const std::string& case_id, ArrayView reference, ArrayView prediction,
           std::span<const double> spacing_mm = {});
  /// `other` has the same task.
  void merge(const ArrayCases& other) { insert(other.cases_); }

  /// The table that files with the same values give.
  [[nodiscard]] CaseTable table(Diagnostics& warnings) const;

  /// What the prediction of a classification holds.
  enum class Form : std::uint8_t { kLabel, kOneProbability, kOneAClass, kFindings };

  /// Images are scored at once. Labels and phases wait for `table`, since all references together
  /// decide what the classes are.
  struct Case {
    CaseRow row{};
    std::vector<double> reference{};
    std::vector<double> prediction{};
    Form form = Form::kLabel;
  };
  using Cases = std::map<std::string, Case>;

  [[nodiscard]] const Cases& all() const { return cases_; }
  /// As `merge`, for cases that were scored under the same task.
  void insert(Cases added);

 private:
  ReadContext context_;
  Cases cases_;
};

}  // namespace voxtally
