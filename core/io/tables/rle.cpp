#include "io/tables/rle.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/limits.hpp"
#include "io/images/stretches.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

using Numbers = std::vector<std::int64_t>;

// Far past any image, and small enough that sums of such numbers cannot overflow.
constexpr std::int64_t kHuge = std::int64_t{1} << 36;

[[noreturn]] void refuse_runs(std::string message, std::string remedy) {
  fail({.code = "invalid-rle", .message = std::move(message), .remedy = std::move(remedy)});
}

std::int64_t pixel_count(const RleFormat& format) {
  return std::int64_t{format.height} * format.width;
}

bool is_gap(char letter) {
  return letter == ' ' || letter == ',' || letter == '\t' || letter == '\n' || letter == '\r';
}

// Whole numbers between spaces or commas, perhaps in brackets, perhaps written as 12.0.
std::optional<Numbers> parse_numbers(std::string_view encoded) {
  if (encoded.starts_with('[') && encoded.ends_with(']')) {
    encoded = encoded.substr(1, encoded.size() - 2);
  }
  Numbers numbers;
  numbers.reserve(encoded.size() / 2 + 1);
  const char* const end = encoded.data() + encoded.size();
  for (const char* at = encoded.data(); at < end; ++at) {
    if (!is_digit(*at)) {
      if (is_gap(*at)) continue;
      return std::nullopt;
    }
    std::int64_t number = 0;
    for (; at < end && is_digit(*at); ++at) number = std::min(number * 10 + (*at - '0'), kHuge);
    numbers.push_back(number);
    if (end - at >= 2 && at[0] == '.' && at[1] == '0') at += 2;
    if (at == end) break;
    if (!is_gap(*at)) return std::nullopt;
  }
  return numbers;
}

// Five bits a character, lowest first; 0x20 continues a count and the last 0x10 is its sign. From
// the fourth on, counts are stored less the count two before.
std::optional<Numbers> parse_coco_string(std::string_view encoded) {
  Numbers counts;
  std::int64_t count = 0;
  int shift = 0;
  for (const char letter : encoded) {
    const int group = letter - '0';
    if (group < 0 || group > 0x3F || shift > 30) return std::nullopt;
    count |= std::int64_t{group & 0x1F} << shift;
    shift += 5;
    if ((group & 0x20) != 0) continue;
    if ((group & 0x10) != 0) count -= std::int64_t{1} << shift;
    if (counts.size() > 2) count += counts[counts.size() - 2];
    if (count < 0 || count > kHuge) return std::nullopt;
    counts.push_back(count);
    count = shift = 0;
  }
  return shift == 0 ? std::optional(std::move(counts)) : std::nullopt;
}

std::int64_t total(const Numbers& numbers) {
  std::int64_t sum = 0;
  for (const std::int64_t number : numbers) {
    sum += number;
    if (sum >= kHuge) return kHuge;
  }
  return sum;
}

// Counts that alternate between background and mask. Relative pairs are such counts too.
Region decode_counts(const Numbers& counts, const RleFormat& format) {
  RowCutter cutter(format.column_major ? format.height : format.width);
  Region region;
  region.reserve(counts.size() / 2);
  std::uint32_t end = 0;
  for (std::size_t index = 0; index + 1 < counts.size(); index += 2) {
    const auto begin = static_cast<std::uint32_t>(end + counts[index]);
    end = static_cast<std::uint32_t>(begin + counts[index + 1]);
    cutter.cut(begin, end, [&](Run run) { append_run(region, run); });
  }
  return region;
}

std::string describe_image(const RleFormat& format) {
  return formatted("a {}×{} image has {} pixels", format.height, format.width, pixel_count(format));
}

// What numbers that fail as start and length pairs are instead, else `otherwise`.
std::string likely_dialect(const Numbers& numbers, const RleFormat& format, std::string otherwise) {
  if (total(numbers) == pixel_count(format)) {
    return "The numbers add up to the image's size, as COCO's alternating counts do. Write start "
           "and length pairs, or declare the dialect \"coco\".";
  }
  return otherwise;
}

void check_paired(const Numbers& numbers, const RleFormat& format) {
  if (numbers.size() % 2 == 0) return;
  refuse_runs(formatted("The mask has {}, but starts and lengths come in pairs.",
                        counted(numbers.size(), "number")),
              likely_dialect(numbers, format,
                             "Check that the cell is complete: spreadsheets cut off long cells."));
}

void check_pair(const Numbers& numbers, std::size_t index, const RleFormat& format) {
  const std::int64_t start = numbers[index];
  const std::int64_t length = numbers[index + 1];
  const std::int64_t excess = start - format.base + length - pixel_count(format);
  if (start < format.base) {
    refuse_runs(
        formatted("A run starts at pixel {}, but the first pixel is {}.", start, format.base),
        likely_dialect(numbers, format, "The starts look zero-based: add 1 to each."));
  }
  if (length == 0) {
    refuse_runs(formatted("The run at pixel {} has length 0.", start),
                likely_dialect(numbers, format, "Leave it out. An empty mask is an empty cell."));
  }
  if (excess > 0) {
    refuse_runs(formatted("The run \"{} {}\" ends outside the image: {}.", start, length,
                          describe_image(format)),
                format.base == 0 && excess == 1
                    ? "The starts look one-based: take 1 from each."
                    : "Encode the mask at the reference's size, as starts and lengths.");
  }
}

std::vector<std::pair<std::int64_t, std::int64_t>> ordered_pairs(const Numbers& numbers) {
  std::vector<std::pair<std::int64_t, std::int64_t>> pairs(numbers.size() / 2);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    pairs[index] = {numbers[2 * index], numbers[2 * index + 1]};
  }
  if (!std::ranges::is_sorted(pairs)) std::ranges::sort(pairs);
  return pairs;
}

Region decode_start_length(const Numbers& numbers, const RleFormat& format) {
  check_paired(numbers, format);
  for (std::size_t index = 0; index < numbers.size(); index += 2) {
    check_pair(numbers, index, format);
  }
  Numbers counts;
  counts.reserve(numbers.size());
  std::int64_t end = format.base;
  for (const auto& [start, length] : ordered_pairs(numbers)) {
    if (start < end) {
      refuse_runs(
          formatted("The run at pixel {} overlaps another.", start),
          likely_dialect(numbers, format,
                         total(numbers) < pixel_count(format)
                             ? "The starts may be relative to the run before. Count them from "
                               "the first pixel, or declare the dialect \"relative\"."
                             : "Encode each pixel once, as starts and lengths."));
    }
    counts.push_back(start - end);
    counts.push_back(length);
    end = start + length;
  }
  return decode_counts(counts, format);
}

Region decode_relative(const Numbers& numbers, const RleFormat& format) {
  check_paired(numbers, format);
  if (total(numbers) > pixel_count(format)) {
    refuse_runs(
        formatted("The runs reach pixel {}, but {}.", total(numbers), describe_image(format)),
        "Count each start from the end of the run before, or declare the dialect "
        "\"start_length\".");
  }
  return decode_counts(numbers, format);
}

// The value after `key` in pycocotools' dictionary, as JSON or as Python prints it.
std::string_view dictionary_value(std::string_view encoded, std::string_view key) {
  const std::size_t colon = encoded.find(':', std::min(encoded.find(key), encoded.size()));
  if (colon == std::string_view::npos) return {};
  const std::string_view value = trim(encoded.substr(colon + 1));
  if (value.starts_with('[')) return value.substr(0, value.find(']') + 1);
  return trim(value.substr(0, value.find_first_of(",}")));
}

std::optional<Numbers> parse_coco(std::string_view encoded, const RleFormat& format) {
  if (encoded.starts_with('{')) {
    const std::string_view size = dictionary_value(encoded, "size");
    if (parse_numbers(size) != Numbers{format.height, format.width}) {
      refuse_runs(
          formatted("The mask's size is {}, but {}.", excerpt(size), describe_image(format)),
          "Encode the mask at the reference's height and width.");
    }
    encoded = dictionary_value(encoded, "counts");
  }
  if (const std::size_t quote = encoded.find_first_of("'\""); quote < 2) {
    std::string inner;
    for (std::size_t at = quote + 1; at + 1 < encoded.size(); at += encoded[at] == '\\' ? 2 : 1) {
      inner += encoded[at];
    }
    return parse_coco_string(inner);
  }
  // Digits alone are a string too, unless they are the one count of an empty mask.
  auto counts = parse_numbers(encoded);
  // No count is written with a leading zero: 07 is a full mask of seven pixels.
  const bool is_list = counts && (counts->size() != 1 || encoded.ends_with(']') ||
                                  (counts->front() == pixel_count(format) && encoded[0] != '0'));
  return is_list ? counts : parse_coco_string(encoded);
}

Region decode_coco(std::string_view encoded, const RleFormat& format) {
  const auto counts = parse_coco(encoded, format);
  if (!counts) {
    refuse_runs(formatted("{} is neither COCO counts nor a COCO string.", excerpt(encoded)),
                "Write the \"counts\" that pycocotools gives.");
  }
  if (total(*counts) != pixel_count(format)) {
    refuse_runs(
        formatted("The counts add up to {}, but {}.", total(*counts), describe_image(format)),
        "Encode the mask at the reference's size. If these are start and length pairs, declare "
        "the dialect \"start_length\".");
  }
  return decode_counts(*counts, format);
}

}  // namespace

Region decode_rle(std::string_view encoded, const RleFormat& format) {
  encoded = trim(encoded);
  if (encoded.empty() || encoded == "-1" || encoded == "-1.0" || encoded == "[]") return {};
  enforce(kAxisLimit, std::max(format.height, format.width), "");
  enforce(kPixelLimit, pixel_count(format), "");
  if (pixel_count(format) == 0)
    refuse_runs("The image has no pixels.", "Give its height and width.");
  if (format.dialect == RleDialect::kCoco) return decode_coco(encoded, format);

  const auto numbers = parse_numbers(encoded);
  if (!numbers || numbers->size() == 1) {
    const auto counts = parse_coco_string(encoded);
    if (encoded.starts_with('{') || (counts && total(*counts) == pixel_count(format))) {
      refuse_runs(formatted("{} is a COCO string, not pairs of numbers.", excerpt(encoded)),
                  "Write start and length pairs, or declare the dialect \"coco\".");
    }
  }
  if (!numbers) {
    refuse_runs(formatted("{} is not a list of positive whole numbers.", excerpt(encoded)),
                "Write start and length pairs, not a COCO string. An empty mask is an empty cell.");
  }
  return format.dialect == RleDialect::kRelative ? decode_relative(*numbers, format)
                                                 : decode_start_length(*numbers, format);
}

}  // namespace voxtally
