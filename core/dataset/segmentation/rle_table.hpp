// The columns of a table of run-length encoded masks.
#pragma once

#include <optional>

#include "io/tables/csv.hpp"

namespace voxtally {

inline std::optional<std::size_t> find_rle_column(const CsvTable& table) {
  return table.find({"encoded_pixels", "EncodedPixels", "rle", "rle_mask", "mask_rle", "encoding",
                     "counts", "segmentation", "mask", "pixels", "annotation"});
}

}  // namespace voxtally
