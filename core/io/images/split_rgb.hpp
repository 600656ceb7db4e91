// From the interleaved bytes of a row of pixels to planes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace voxtally {

/// Writes red from `out` on, green `plane` samples later, and blue as far again.
void split_rgb(std::span<const std::uint8_t> rgb, std::uint16_t* out, std::size_t plane);

}  // namespace voxtally
