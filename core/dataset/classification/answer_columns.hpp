// The columns of a prediction table that could hold its answer, by their names and their cells.
#pragma once

#include "dataset/classification/class_tables.hpp"

namespace voxtally {

using MaybeColumn = std::optional<std::size_t>;

inline constexpr std::size_t kMostChoices = 8;

bool has_fractions(const CsvTable& table, std::size_t column);
/// Whether the classes are among 0 and 1.
bool are_bits(std::span<const std::string> classes);

/// Throws the Error `ambiguous-columns`.
[[noreturn]] void fail_ambiguous(const CsvTable& table, std::string message);

/// A *pattern* names a column for each class, with `*` for the class, as `prob_*` does.
class AnswerColumns {
 public:
  /// The arguments outlive it. Throws an Error where a chosen column is absent.
  AnswerColumns(const CsvTable& table, const Truth& truth, const TaskSpec& spec);

  [[nodiscard]] MaybeColumn of_class(const std::string& name, std::string_view pattern) const;
  /// The patterns that give a column to any of the classes, and to how many.
  [[nodiscard]] std::map<std::string, std::size_t> patterns(
      std::span<const std::string> classes) const;
  /// One a class. Throws an Error where two patterns could be meant.
  [[nodiscard]] std::vector<MaybeColumn> of_classes(std::span<const std::string> classes) const;

  struct Single {
    MaybeColumn label{};
    /// The probability of the second of two classes, or of a lone finding.
    MaybeColumn score{};
  };
  /// Among the columns that are not `taken`. Throws an Error where two could be meant.
  [[nodiscard]] Single singles(std::span<const MaybeColumn> taken) const;

  /// All but the ids, those `taken`, and the metadata that the reference has too.
  [[nodiscard]] std::vector<std::size_t> spare(std::span<const MaybeColumn> taken) const;
  /// The reference's own name for its label, or for its lone finding.
  [[nodiscard]] MaybeColumn namesake() const;
  /// Whether most of its cells are classes of the reference.
  [[nodiscard]] bool holds_labels(std::size_t column) const;
  [[nodiscard]] bool holds_scores(std::size_t column) const;
  [[nodiscard]] bool is_chosen() const { return !chosen_.empty(); }

 private:
  [[nodiscard]] MaybeColumn find(std::string_view name) const;
  [[nodiscard]] std::vector<MaybeColumn> under(std::span<const std::string> classes,
                                               std::string_view pattern) const;
  [[nodiscard]] std::vector<MaybeColumn> under_usual(std::span<const std::string> classes) const;
  void reject_negative_score(std::size_t column) const;
  [[nodiscard]] MaybeColumn only_one(std::span<const std::size_t> columns) const;

  const CsvTable& table_;
  const Truth& truth_;
  const TaskSpec& spec_;
  const std::string& chosen_;
  /// Without the ids.
  std::map<std::string, std::size_t> by_key_;
  /// What a column of labels may hold.
  std::vector<std::string> labels_;
};

}  // namespace voxtally
