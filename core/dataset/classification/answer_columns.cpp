#include "dataset/classification/answer_columns.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/table_words.hpp"
#include "io/tables/csv_records.hpp"

namespace voxtally {
namespace {

bool is_pattern(std::string_view name) { return name.find('*') != std::string_view::npos; }

bool any_column(std::span<const MaybeColumn> columns) {
  return std::ranges::any_of(columns, [](const auto& own) { return own.has_value(); });
}

bool any_fractions(const CsvTable& table, std::span<const MaybeColumn> columns) {
  return std::ranges::any_of(
      columns, [&](const MaybeColumn& column) { return column && has_fractions(table, *column); });
}

bool have_same_cells(const CsvTable& table, std::size_t left, std::size_t right) {
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (table.category(row, left) != table.category(row, right)) return false;
  }
  return true;
}

}  // namespace

bool has_fractions(const CsvTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const double value = table.number(row, column).value_or(0);
    if (value != std::trunc(value)) return true;
  }
  return false;
}

bool are_bits(std::span<const std::string> classes) {
  return std::ranges::all_of(classes, [](const auto& name) { return name == "0" || name == "1"; });
}

void fail_ambiguous(const CsvTable& table, std::string message) {
  fail({.code = "ambiguous-columns",
        .file = table.file_name(),
        .message = std::move(message),
        .remedy = "Keep only the columns that hold your predictions."});
}

AnswerColumns::AnswerColumns(const CsvTable& table, const Truth& truth, const TaskSpec& spec)
    : table_(table),
      truth_(truth),
      spec_(spec),
      chosen_(spec.options.word("prediction_column")),
      labels_(truth.label_classes) {
  const std::size_t ids = table.id_column();
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (column != ids) by_key_.emplace(column_key(table.header()[column]), column);
  }
  if (is_chosen() && !is_pattern(chosen_)) (void)table.require(chosen_);
  if (labels_.empty()) labels_ = truth.findings;
  if (truth.label_classes.empty() && labels_.size() == 1) labels_ = {"0", "1"};
}

MaybeColumn AnswerColumns::find(std::string_view name) const {
  const auto found = by_key_.find(column_key(name));
  return found == by_key_.end() ? MaybeColumn() : found->second;
}

MaybeColumn AnswerColumns::of_class(const std::string& name, std::string_view pattern) const {
  const auto declared = std::ranges::find(spec_.classes, name, &ClassSpec::name);
  const std::vector<std::string> spellings =
      declared == spec_.classes.end() ? std::vector{name}
                                      : spellings_of(spec_, declared - spec_.classes.begin());
  for (const std::string& spelling : spellings) {
    const MaybeColumn column = find(std::string(pattern).replace(pattern.find('*'), 1, spelling));
    if (column) return column;
  }
  return std::nullopt;
}

std::vector<MaybeColumn> AnswerColumns::under(std::span<const std::string> classes,
                                              std::string_view pattern) const {
  std::vector<MaybeColumn> columns;
  for (const std::string& name : classes) columns.push_back(of_class(name, pattern));
  return columns;
}

std::map<std::string, std::size_t> AnswerColumns::patterns(
    std::span<const std::string> classes) const {
  std::map<std::string, std::size_t> counts;
  std::set<std::string> keys;
  for (const std::string& name : classes) keys.insert(column_key(name));
  for (const auto& [column, index] : by_key_) {
    if (is_pattern(column)) continue;
    if (keys.contains(column)) {
      ++counts["*"];
      continue;
    }
    // The longest name wins, so that class 1 is not found in prob_10.
    const std::string* longest = nullptr;
    for (const std::string& key : keys) {
      const bool fits = column.starts_with(key) || column.ends_with(key);
      if (fits && (longest == nullptr || key.size() > longest->size())) longest = &key;
    }
    if (longest == nullptr) continue;
    const std::size_t size = longest->size();
    if (column.starts_with(*longest)) ++counts["*" + column.substr(size)];
    if (column.ends_with(*longest)) ++counts[column.substr(0, column.size() - size) + "*"];
  }
  return counts;
}

std::vector<MaybeColumn> AnswerColumns::under_usual(std::span<const std::string> classes) const {
  std::vector<MaybeColumn> columns = under(classes, "prob_*");
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const MaybeColumn bare = of_class(classes[index], "*");
    if (bare && columns[index] && has_fractions(table_, *bare)) {
      fail_ambiguous(table_, formatted("Both {} and {} are there.", table_.header()[*bare],
                                       table_.header()[*columns[index]]));
    }
    if (!columns[index]) columns[index] = bare;
  }
  return columns;
}

std::vector<MaybeColumn> AnswerColumns::of_classes(std::span<const std::string> classes) const {
  if (is_pattern(chosen_)) return under(classes, chosen_);
  std::vector<MaybeColumn> none(classes.size());
  // Beside a chosen label, only real probabilities are read: zeros and ones may be the truth.
  const MaybeColumn chosen = is_chosen() ? find(chosen_) : MaybeColumn();
  if (chosen && (holds_scores(*chosen) || truth_.findings.size() == 1)) return none;
  std::vector<MaybeColumn> usual = under_usual(classes);
  if (any_fractions(table_, usual)) return usual;

  std::vector<std::string> named;
  for (const auto& [pattern, count] : patterns(classes)) {
    if (pattern != "prob_*" && is_answer_affix(pattern)) named.push_back(pattern);
  }
  const auto is_hard = [&](const std::string& pattern) {
    return !any_fractions(table_, under(classes, pattern));
  };
  if (chosen || !std::ranges::all_of(named, is_hard)) std::erase_if(named, is_hard);
  if (named.empty()) return chosen ? none : usual;
  std::vector<MaybeColumn> other = under(classes, named.front());
  if (named.size() == 1 && (chosen || !any_column(usual))) return other;
  const auto first_name = [&](const std::vector<MaybeColumn>& columns) {
    const auto found =
        std::ranges::find_if(columns, [](const auto& own) { return own.has_value(); });
    return found == columns.end() ? named.front() : table_.header()[**found];
  };
  fail_ambiguous(table_, formatted("Both {} and {} are there.",
                                   first_name(any_column(usual) ? usual : under(classes, named[1])),
                                   first_name(other)));
}

MaybeColumn AnswerColumns::namesake() const {
  if (!truth_.label_column.empty()) return find(truth_.label_column);
  return truth_.findings.size() == 1 ? find(truth_.findings.front()) : MaybeColumn();
}

std::vector<std::size_t> AnswerColumns::spare(std::span<const MaybeColumn> taken) const {
  const std::set<MaybeColumn> used(taken.begin(), taken.end());
  const MaybeColumn same = namesake();
  std::vector<std::size_t> columns;
  for (const auto& [key, column] : by_key_) {
    const std::string& name = table_.header()[column];
    const bool is_metadata = truth_.column_keys.contains(key) && column != same &&
                             !names_answer(name) && !is_answer_affix(name);
    if (!used.contains(column) && !is_metadata && !name.empty()) columns.push_back(column);
  }
  std::ranges::sort(columns);
  return columns;
}

bool AnswerColumns::holds_labels(std::size_t column) const {
  const LabelNames names(spec_, labels_);
  std::size_t known = 0;
  for (std::size_t row = 0; row < table_.row_count(); ++row) {
    known += names.find(table_.category(row, column)) != nullptr ? 1 : 0;
  }
  return 2 * known > table_.row_count();
}

// Whole numbers are scores too where they rate two classes on a longer scale.
bool AnswerColumns::holds_scores(std::size_t column) const {
  const auto is_fraction = [](const std::string& name) {
    return parse_real(name) && !parse_integer(name);
  };
  if (std::ranges::any_of(labels_, is_fraction)) return false;
  if (has_fractions(table_, column)) return true;
  if (labels_.size() > 2 || !spec_.classes.empty()) return false;
  std::set<double> values;
  for (std::size_t row = 0; row < table_.row_count(); ++row) {
    if (const std::optional<double> value = table_.number(row, column)) values.insert(*value);
  }
  const std::string& name = table_.header()[column];
  if (names_score(name)) return !values.empty();
  return !spec_.of_benchmark && values.size() > 3 && !names_truth(name);
}

MaybeColumn AnswerColumns::only_one(std::span<const std::size_t> columns) const {
  for (const std::size_t other : columns) {
    if (other == columns.front() || have_same_cells(table_, columns.front(), other)) continue;
    fail_ambiguous(table_, formatted("Both {} and {} are there.", table_.header()[columns.front()],
                                     table_.header()[other]));
  }
  return columns.empty() ? MaybeColumn() : columns.front();
}

void AnswerColumns::reject_negative_score(std::size_t column) const {
  const std::string& name = table_.header()[column];
  const bool of_zero_and_one =
      are_bits(labels_) && std::ranges::none_of(truth_.findings, names_negative);
  if (!of_zero_and_one || !names_negative(name) || names_negative(truth_.label_column)) return;
  fail({.code = "ambiguous-columns",
        .file = table_.file_name(),
        .message = formatted("By its name, {} may be the probability of 0 and not of 1.", name),
        .remedy = "If it is, name the column prob_0."});
}

AnswerColumns::Single AnswerColumns::singles(std::span<const MaybeColumn> taken) const {
  const auto as_single = [&](std::size_t column) {
    return holds_scores(column) ? Single{.score = column} : Single{.label = column};
  };
  if (is_chosen()) return is_pattern(chosen_) ? Single() : as_single(table_.require(chosen_));

  std::vector<std::size_t> others = spare(taken);
  const bool is_binary = labels_.size() <= 2;
  std::vector<std::size_t> labels;
  std::vector<std::size_t> scores;
  for (const std::size_t column : others) {
    const std::string& name = table_.header()[column];
    const bool is_same = column == namesake() || column == find("label");
    const bool is_score = names_score(name) && is_answer_affix(name);
    if (!is_same && !is_score && !names_answer(name)) continue;
    if (!is_score && !holds_scores(column)) {
      labels.push_back(column);
    } else if (is_binary && !any_column(taken)) {
      scores.push_back(column);
    }
  }
  const Single named{only_one(labels), only_one(scores)};
  // A bare "pred" says that it is the answer, so that a column beside it may well be the truth.
  if (named.label && named.score && !names_answer(table_.header()[*named.label]) &&
      !names_score(table_.header()[*named.score])) {
    return {.label = only_one(std::vector{*named.label, *named.score})};
  }
  if (named.label || named.score || any_column(taken)) return named;

  if (others.size() > 1) {
    std::erase_if(others, [&](std::size_t column) { return names_truth(table_.header()[column]); });
  }
  const auto is_named_score = [&](std::size_t column) {
    return names_score(table_.header()[column]);
  };
  if (is_binary && std::ranges::count_if(others, is_named_score) == 1) {
    others = {*std::ranges::find_if(others, is_named_score)};
  }
  // On a benchmark, a column of another name must be chosen: `check` cannot try it.
  if (others.size() != 1 || spec_.of_benchmark) return {};
  reject_negative_score(others.front());
  return as_single(others.front());
}

}  // namespace voxtally
