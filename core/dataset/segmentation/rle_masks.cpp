// Masks in a table: a row a case and class, with the pixels run-length encoded.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/find_case.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "dataset/segmentation/rle_columns.hpp"
#include "dataset/segmentation/rle_order.hpp"
#include "dataset/table_words.hpp"
#include "io/images/align.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/rle.hpp"
#include "metrics/lane_vector.hpp"

namespace voxtally {
namespace {

constexpr double kLongestSide = 65535;

RleFormat declared_format(const Options& options) {
  const std::string& dialect = options.word("rle");
  RleFormat format{.dialect = dialect == "coco"       ? RleDialect::kCoco
                              : dialect == "relative" ? RleDialect::kRelative
                                                      : RleDialect::kStartLength,
                   .column_major = options.word("rle_order") == "column",
                   .base = static_cast<int>(options.number("rle_base"))};
  if (const std::vector<double>& shape = options.numbers("shape"); shape.size() == 2) {
    format.height = static_cast<std::uint32_t>(shape[0]);
    format.width = static_cast<std::uint32_t>(shape[1]);
  }
  return format;
}

void prefetch(std::string_view cell) {
  constexpr std::size_t kMostBytes = 2048;
  for (std::size_t at = 0; at < std::min(cell.size(), kMostBytes); at += kCacheLine) {
    __builtin_prefetch(&cell[at]);
  }
}

bool is_prediction(const ReadContext& context, const MaskSet* reference) {
  return reference != nullptr || context.listed != nullptr;
}

class RleMasks : public MaskSet {
 public:
  RleMasks(const File& file, const ReadContext& context, const MaskSet* reference)
      : table_(file),
        format_(declared_format(context.task.options)),
        class_map_(context.task, {}),
        columns_(table_, context.task, is_prediction(context, reference)) {
    set_table(file);
    const ResolvedTask& task = context.task;
    const bool several =
        task.classes.size() > 1 || (reference != nullptr && reference->named_classes.size() > 1);
    if (several && !columns_.has_classes()) columns_.classes = table_.require("class_id");
    if (reference == nullptr && format_.height == 0 && !has_sizes()) fail(no_shape());
    index_rows(reference != nullptr ? reference->named_classes : task.class_names());
    class_map_ = ClassMap(task, reference != nullptr ? reference->named_classes : named_classes,
                          is_prediction(context, reference));
    check_other_columns(table_, columns_, rows_, context);
    if (format_.dialect == RleDialect::kStartLength && !task.options.flag("instances")) {
      reject_repeated_rows();
    }
    if (task.of_benchmark) return;
    const auto* encoded_reference = dynamic_cast<const RleMasks*>(reference);
    if (encoded_reference != nullptr && task.options.word("prediction_column").empty()) {
      reject_copied_masks(*encoded_reference);
    }
    if (!task.options.typed.contains("rle_order") && format_.dialect != RleDialect::kCoco) {
      settle_order(context, reference, encoded_reference);
    }
  }

  // A column such as organ describes the image where each has one row, and the run names no class.
  bool meet(const Source& first_run, const ReadContext& context) override {
    const auto is_number = [](const std::string& own) { return parse_integer(own).has_value(); };
    if (!columns_.classes || rows_.size() != case_ids.size() || !context.task.classes.empty() ||
        !context.task.options.word("class_column").empty() ||
        std::ranges::all_of(named_classes, is_number) || !has_only_tables(first_run) ||
        RleColumns(CsvTable(first_rows(only_table(first_run))), context.task, true).has_classes()) {
      return false;
    }
    context.diagnostics.note(
        {.code = "table-reading",
         .file = name,
         .message = formatted("Each image has one mask and the prediction names no class, so {} "
                              "describes the image, and all masks count as one class.",
                              table_.header()[*columns_.classes])});
    columns_.classes.reset();
    named_classes = {"1"};
    return true;
  }

  [[nodiscard]] Grid grid(const std::string& case_id) const override {
    const RleFormat format = sized(format_, rows_of(case_id).front(), nullptr);
    return pixel_grid(format.height, format.width, format.column_major);
  }

  [[nodiscard]] ClassMasks read(const std::string& case_id, const Grid* onto) const override {
    return decode(case_id, onto != nullptr ? *onto : grid(case_id), format_);
  }

  [[nodiscard]] std::vector<OtherReading> other_readings(const std::string& case_id,
                                                         const Grid& onto) const override {
    std::vector<OtherReading> readings;
    const auto try_as = [&](const RleFormat& format, std::string mistake, std::string remedy) {
      Diagnostics unreadable;
      unreadable.attempt([&] {
        readings.push_back({std::move(mistake), std::move(remedy), decode(case_id, onto, format)});
      });
    };
    RleFormat other = format_;
    other.column_major = !format_.column_major;
    try_as(other, formatted("the RLE is {}-major", other.column_major ? "column" : "row"),
           "Transpose each mask before encoding it.");
    if (format_.dialect == RleDialect::kStartLength) {
      other = format_;
      other.base = 1 - format_.base;
      try_as(other, formatted("the RLE is {}-based", other.base == 0 ? "zero" : "one"),
             formatted("Number the pixels from {}.", format_.base));
    }
    for (const auto& [dialect, called] : {std::pair(RleDialect::kStartLength, "start and length"),
                                          std::pair(RleDialect::kRelative, "relative-start"),
                                          std::pair(RleDialect::kCoco, "COCO")}) {
      if (dialect == format_.dialect) continue;
      other = format_;
      other.dialect = dialect;
      try_as(other, formatted("the RLE is in the {} dialect", called),
             "Encode it as the reference is.");
    }
    return readings;
  }

 private:
  [[nodiscard]] bool has_sizes() const { return columns_.height && columns_.width; }

  void reject_copied_masks(const RleMasks& reference) const {
    std::vector<std::size_t> rivals = columns_.other_masks(table_);
    if (rivals.empty()) return;
    const auto masks_of = [](const RleMasks& side, const std::string& id) {
      std::set<std::string_view> masks;
      for (const std::size_t& row : side.rows_of(id))
        masks.insert(side.encoded_[&row - side.rows_.data()]);
      masks.erase("");
      return masks;
    };
    for (const std::string& id : case_ids) {
      if (find_case(reference.case_ids, id) && masks_of(*this, id) != masks_of(reference, id))
        return;
    }
    const std::string message =
        formatted("{} repeats the reference, so it may be a copy of the truth beside {}.",
                  table_.header()[columns_.masks], table_.header()[rivals.front()]);
    rivals.push_back(columns_.masks);
    fail_masks(table_, rivals, message);
  }

  [[nodiscard]] OrderEvidence::Verdict order_of_masks(const MaskSet* reference) const {
    OrderEvidence evidence;
    for (std::size_t index = 0; index < case_ids.size() && !evidence.has_enough(); ++index) {
      const std::string& id = case_ids[index];
      const std::size_t place = starts_[index];
      const bool borrows_size = format_.height == 0 && !has_sizes();
      if (borrows_size && !find_case(reference->case_ids, id)) continue;
      bool is_square = false;
      Diagnostics().attempt([&] {
        const Grid onto = borrows_size ? reference->grid(id) : Grid();
        const RleFormat format = sized(format_, rows_[place], &onto);
        is_square = format.height == format.width;
        for (std::size_t at = place; !is_square && at < starts_[index + 1]; ++at) {
          evidence.add(encoded_[at], format);
        }
      });
      if (is_square && !has_sizes()) break;
    }
    return evidence.verdict();
  }

  void settle_order(const ReadContext& context, const MaskSet* reference, const RleMasks* encoded) {
    using enum OrderEvidence::Verdict;
    const OrderEvidence::Verdict verdict = order_of_masks(reference);
    if (verdict == kColumns) return;
    if (verdict == kRows) {
      format_.column_major = false;
      context.diagnostics.note({.code = "table-reading",
                                .file = name,
                                .message = "The masks hold together only where pixels are numbered "
                                           "along each row, so they are read with rle_order row."});
    } else if (encoded != nullptr) {
      format_.column_major = encoded->format_.column_major;
    } else if (reference != nullptr) {
      reject_transposed(*reference);
    } else if (verdict == kUnclear && context.task.needs(kSurfaces)) {
      fail_order(name,
                 "The masks do not show how their pixels are numbered, and on an oblong "
                 "image the distances depend on it.");
    }
  }

  // Against images the order decides the overlap too, and a square one shows no tear.
  void reject_transposed(const MaskSet& images) const {
    constexpr std::size_t kProbed = 3;
    RleFormat by_rows = format_;
    by_rows.column_major = false;
    const auto all_of = [](const ClassMasks& masks) {
      Region all;
      for (const auto& [class_name, region] : masks.classes) all = unite(all, region);
      return all;
    };
    std::size_t probed = 0;
    double column_shortfall = 0;
    double row_shortfall = 0;
    for (std::size_t index = 0; index < case_ids.size() && probed < kProbed; ++index) {
      const std::string& id = case_ids[index];
      if (encoded_[starts_[index]].size() < 3 || !find_case(images.case_ids, id)) continue;
      ++probed;
      Diagnostics().attempt([&] {
        const ClassMasks truth = images.read(id, nullptr);
        const double as_columns = dice_of(all_of(truth), all_of(decode(id, truth.grid, format_)));
        row_shortfall += 1 - dice_of(all_of(truth), all_of(decode(id, truth.grid, by_rows)));
        column_shortfall += 1 - as_columns;
      });
    }
    if (2 * row_shortfall < column_shortfall) {
      fail_order(name, "The masks fit the references much better along rows than down columns.");
    }
  }

  [[nodiscard]] Problem no_shape() const {
    return {.code = "no-shape",
            .file = name,
            .message = "RLE does not say how large its masks are.",
            .remedy = "Give --shape HxW, the option shape, or columns height and width."};
  }

  /// Empty where the row names none. Class 07 is class 7.
  [[nodiscard]] std::string class_of(std::size_t row) const {
    if (!columns_.has_classes()) return "1";
    std::string own = columns_.joined ? std::string(joined_classes_[row])
                                      : table_.category(row, columns_.classes.value());
    if (own.starts_with('0') && parse_integer(own)) return std::string(without_leading_zeros(own));
    return marks_no_value(own) && mask_in(row).empty() ? "" : own;
  }

  /// R writes an empty cell as NA, and Python as nan.
  [[nodiscard]] std::string_view mask_in(std::size_t row) const {
    const std::string_view cell = table_.cell(row, columns_.masks);
    constexpr std::size_t kLongestMark = 4;
    return cell.size() <= kLongestMark && marks_no_value(cell) ? "" : cell;
  }

  void index_rows(std::span<const std::string> known_classes) {
    std::vector<std::string_view> ids(table_.row_count());
    std::set<std::string> names;
    Diagnostics problems;
    for (std::size_t row = 0; row < table_.row_count(); ++row) {
      std::string_view id = table_.cell(row, columns_.ids);
      if (columns_.joined) {
        const std::size_t separator = std::min(class_separator(id, known_classes), id.size());
        joined_classes_.push_back(id.substr(std::min(separator + 1, id.size())));
        id = id.substr(0, separator);
      }
      const std::string class_name = class_of(row);
      if (id.empty() || (class_name.empty() && !mask_in(row).empty())) {
        problems.add(table_.at_row(row, {.code = "blank-cell",
                                         .message = "The mask has no id or no class.",
                                         .remedy = "Fill in both."}));
      }
      ids[row] = id;
      if (!class_name.empty()) names.insert(class_name);
    }
    problems.throw_if_errors();
    rows_ = ascending_order(ids);
    case_ids.reserve(rows_.size());
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      if (at > 0 && case_ids.back() == ids[rows_[at]]) continue;
      case_ids.emplace_back(ids[rows_[at]]);
      starts_.push_back(at);
    }
    starts_.push_back(rows_.size());
    encoded_.reserve(rows_.size());
    for (const std::size_t row : rows_) encoded_.push_back(mask_in(row));
    // Spellings that differ only in letter case are one class, under the first of them.
    std::set<std::string> lower;
    for (const std::string& own : names) {
      if (lower.insert(to_lower(own)).second) named_classes.push_back(own);
    }
    std::ranges::sort(named_classes, numbers_first);
  }

  // The other dialects give each lesion a row. Here a repeat is more often two files run together.
  void reject_repeated_rows() const {
    Diagnostics problems;
    for (std::size_t index = 0; index < case_ids.size(); ++index) {
      if (starts_[index + 1] - starts_[index] == 1) continue;
      std::set<std::string> seen;
      for (const std::size_t row : rows_of(case_ids[index])) {
        if (seen.insert(class_of(row)).second) continue;
        problems.add(table_.at_row(
            row,
            {.code = "duplicate-case",
             .message = formatted("Class {} of case {} is a duplicate of an earlier row.",
                                  class_of(row), case_ids[index]),
             .remedy = "Keep one row for each. If rows are parts of a mask, set the option "
                       "instances to true, or rle to relative or coco if that is their dialect."}));
      }
    }
    problems.throw_if_errors();
  }

  [[nodiscard]] std::span<const std::size_t> rows_of(const std::string& case_id) const {
    const std::size_t index = find_case(case_ids, case_id).value_or(case_ids.size());
    return std::span(rows_).subspan(starts_[index], starts_.at(index + 1) - starts_[index]);
  }

  [[nodiscard]] std::uint32_t side(std::size_t row, std::size_t column) const {
    const double length = table_.number(row, column).value_or(0);
    if (length >= 1 && length <= kLongestSide && std::trunc(length) == length) {
      return static_cast<std::uint32_t>(length);
    }
    fail(table_.at_row(
        row,
        {.code = "no-shape",
         .message = formatted("{} is '{}'.", table_.header()[column], table_.cell(row, column)),
         .remedy = formatted("Give a whole number from 1 to {}.", format_real(kLongestSide))}));
  }

  /// The size is the row's own, the declared one, or that of the reference's picture.
  [[nodiscard]] RleFormat sized(RleFormat format, std::size_t row, const Grid* onto) const {
    if (columns_.height && columns_.width) {
      format.height = side(row, *columns_.height);
      format.width = side(row, *columns_.width);
    }
    if (format.height > 0) return format;
    for (const bool by_columns : {true, false}) {
      if (onto == nullptr) break;
      format.height = onto->shape[by_columns ? 0 : 1];
      format.width = onto->shape[by_columns ? 1 : 0];
      if (*onto == pixel_grid(format.height, format.width, by_columns)) return format;
    }
    fail(no_shape());
  }

  [[nodiscard]] Region decode_row(std::size_t place, const Grid& onto, RleFormat format) const {
    // Cases are decoded by id, not in the table's order, so the processor cannot foresee the next.
    constexpr std::size_t kRowsAhead = 4;
    if (place + kRowsAhead < rows_.size()) prefetch(encoded_[place + kRowsAhead]);
    format = sized(format, rows_[place], &onto);
    Mask mask{.grid = pixel_grid(format.height, format.width, format.column_major)};
    Region region = decode_rle(encoded_[place], format);
    if (mask.grid == onto) return region;
    if (!region.empty()) mask.regions[1] = std::move(region);
    return foreground(align(std::move(mask), onto, name));
  }

  [[nodiscard]] ClassMasks decode(const std::string& case_id, const Grid& onto,
                                  const RleFormat& format) const {
    ClassMasks masks{.grid = onto};
    std::vector<Problem> problems;
    for (const std::size_t& row : rows_of(case_id)) {
      try {
        Region region = decode_row(&row - rows_.data(), onto, format);
        if (const std::string own = class_of(row); !own.empty()) {
          class_map_.add_named(masks, own, std::move(region));
        }
      } catch (const Error& error) {
        for (const Problem& problem : error.problems()) {
          Problem& placed = problems.emplace_back(table_.at_row(row, problem));
          placed.place += ", case " + case_id;
        }
      }
    }
    if (!problems.empty()) throw Error(std::move(problems));
    return masks;
  }

  CsvTable table_;
  RleFormat format_;
  ClassMap class_map_;
  RleColumns columns_;
  /// By row, where the ids hold them.
  std::vector<std::string_view> joined_classes_;
  /// The table's rows by case, and where each case starts among them.
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> starts_;
  /// The mask of each of `rows_`.
  std::vector<std::string_view> encoded_;
};

}  // namespace

std::unique_ptr<MaskSet> open_rle_masks(const Source& source, const ReadContext& context,
                                        const MaskSet* reference) {
  return std::make_unique<RleMasks>(only_table(source), context, reference);
}

bool holds_rle(const Source& source) {
  bool encoded = false;
  Diagnostics().attempt([&] {
    const CsvTable table(only_table(source));
    const std::optional<std::size_t> column = find_rle_column(table);
    // A finding called "mask" is a column of zeros and ones.
    encoded = column && (table.row_count() == 0 || table.number(0, *column).value_or(-1) < 0 ||
                         table.number(0, *column) > 1);
  });
  return encoded;
}

}  // namespace voxtally
