#include "dataset/segmentation/rle_order.hpp"

#include <utility>

namespace voxtally {
namespace {

std::uint64_t leading_edge(const Region& region) {
  Region moved = region;
  for (Run& run : moved) ++run.row;
  return voxel_count(region) - shared_voxel_count(region, moved);
}

}  // namespace

void OrderEvidence::add(std::string_view encoded, RleFormat format) {
  Diagnostics().attempt([&] {
    format.column_major = true;
    const Region by_columns = decode_rle(encoded, format);
    if (by_columns.empty()) return;
    format.column_major = false;
    edge_by_rows_ += leading_edge(decode_rle(encoded, format));
    edge_by_columns_ += leading_edge(by_columns);
    pixels_ += voxel_count(by_columns);
    ++masks_;
  });
}

bool OrderEvidence::has_enough() const {
  constexpr std::uint64_t kSampledMasks = 32;
  return masks_ >= kSampledMasks;
}

OrderEvidence::Verdict OrderEvidence::verdict() const {
  constexpr std::uint64_t kLeastPixels = 12;
  if (pixels_ < kLeastPixels) return Verdict::kTooLittle;
  // Columns are the documented order, so they need only fit better.
  if (edge_by_columns_ < edge_by_rows_) return Verdict::kColumns;
  return 2 * edge_by_rows_ <= edge_by_columns_ ? Verdict::kRows : Verdict::kUnclear;
}

void fail_order(const std::string& file_name, std::string message) {
  fail({.code = "unsettled-order",
        .file = file_name,
        .message = std::move(message),
        .choices = {{"pixels are numbered down each column", {{"rle_order", "column"}}},
                    {"pixels are numbered along each row", {{"rle_order", "row"}}}}});
}

}  // namespace voxtally
