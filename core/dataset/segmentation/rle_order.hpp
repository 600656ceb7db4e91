// Whether RLE walks down columns or along rows. On an oblong image, the wrong order tears a mask
// into scattered strips, so the masks themselves can tell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "io/tables/rle.hpp"

namespace voxtally {

class OrderEvidence {
 public:
  enum class Verdict : std::uint8_t { kTooLittle, kColumns, kRows, kUnclear };

  /// Passes over a mask that does not decode.
  void add(std::string_view encoded, RleFormat format);
  [[nodiscard]] bool has_enough() const;
  [[nodiscard]] Verdict verdict() const;

 private:
  std::uint64_t masks_ = 0;
  std::uint64_t pixels_ = 0;
  /// The pixels with no neighbour in the line before theirs, under each order.
  std::uint64_t edge_by_columns_ = 0;
  std::uint64_t edge_by_rows_ = 0;
};

/// Throws the Error `unsettled-order`, with both orders as choices.
[[noreturn]] void fail_order(const std::string& file_name, std::string message);

}  // namespace voxtally
