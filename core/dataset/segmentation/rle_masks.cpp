// Masks in a table: a row a case and class, with the pixels run-length encoded.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/find_case.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "io/images/align.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/rle.hpp"
#include "metrics/lane_vector.hpp"

namespace voxtally {
namespace {

constexpr double kLongestSide = 65535;

std::optional<std::size_t> find_rle_column(const CsvTable& table) {
  return table.find({"encoded_pixels", "EncodedPixels", "rle", "rle_mask", "mask_rle", "encoding",
                     "counts", "segmentation", "mask", "pixels", "annotation"});
}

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

class RleMasks : public MaskSet {
 public:
  RleMasks(const File& file, const ReadContext& context, const MaskSet* reference)
      : table_(file),
        format_(declared_format(context.task.options)),
        class_map_(context.task, reference != nullptr ? reference->named_classes : named_classes,
                   reference != nullptr || context.listed != nullptr),
        class_column_(table_.find({"class_id", "ClassId", "class", "class_name", "category_id",
                                   "label", "organ", "structure", "category"})),
        height_column_(table_.find({"height", "img_height"})),
        width_column_(table_.find({"width", "img_width"})) {
    set_table(file);
    rle_column_ = choose_rle_column();
    const bool several = context.task.classes.size() > 1 ||
                         (reference != nullptr && reference->named_classes.size() > 1);
    if (several && !class_column_) class_column_ = table_.require("class_id");
    if (reference == nullptr && format_.height == 0 && !(height_column_ && width_column_)) {
      fail(no_shape());
    }
    if (!class_column_) warn_of_other_columns(context.diagnostics);
    index_rows();
    if (format_.dialect == RleDialect::kStartLength && !context.task.options.flag("instances")) {
      reject_repeated_rows();
    }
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
  [[nodiscard]] std::vector<std::size_t> unnamed_columns() const {
    std::vector<std::size_t> others;
    for (std::size_t column = 0; column < table_.header().size(); ++column) {
      if (column != table_.id_column() && column != class_column_ && column != height_column_ &&
          column != width_column_) {
        others.push_back(column);
      }
    }
    return others;
  }

  /// Under an unusual name, it is the only column with no other job.
  [[nodiscard]] std::size_t choose_rle_column() const {
    if (const std::optional<std::size_t> named = find_rle_column(table_)) return *named;
    const std::vector<std::size_t> others = unnamed_columns();
    return others.size() == 1 ? others.front() : table_.require("encoded_pixels");
  }

  void warn_of_other_columns(Diagnostics& diagnostics) const {
    for (const std::size_t column : unnamed_columns()) {
      if (column == rle_column_) continue;
      diagnostics.warn({.code = "unknown-class",
                        .file = name,
                        .message = formatted("All masks count as one class, whatever {} says.",
                                             table_.header()[column]),
                        .remedy = "If that column holds the class, call it class_id."});
    }
  }

  [[nodiscard]] Problem no_shape() const {
    return {.code = "no-shape",
            .file = name,
            .message = "RLE does not say how large its masks are.",
            .remedy = "Give --shape HxW, the option shape, or columns height and width."};
  }

  [[nodiscard]] std::string class_of(std::size_t row) const {
    return class_column_ ? table_.category(row, *class_column_) : "1";
  }

  void index_rows() {
    const std::size_t id_column = table_.id_column();
    std::vector<std::string_view> ids(table_.row_count());
    std::set<std::string> names;
    Diagnostics problems;
    for (std::size_t row = 0; row < table_.row_count(); ++row) {
      const std::string_view id = table_.cell(row, id_column);
      const std::string class_name = class_of(row);
      if (id.empty() || (class_name.empty() && !table_.cell(row, rle_column_).empty())) {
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
    for (const std::size_t row : rows_) encoded_.push_back(table_.cell(row, rle_column_));
    named_classes.assign(names.begin(), names.end());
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
    if (height_column_ && width_column_) {
      format.height = side(row, *height_column_);
      format.width = side(row, *width_column_);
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
  std::size_t rle_column_ = 0;
  std::optional<std::size_t> class_column_;
  std::optional<std::size_t> height_column_;
  std::optional<std::size_t> width_column_;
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
