#include "io/images/split_rgb.hpp"

#include <array>
#include <xsimd/xsimd.hpp>

namespace voxtally {
namespace {

using Cards = xsimd::make_sized_batch_t<std::uint8_t, 16>;
using Deck = std::array<Cards, 6>;

constexpr std::size_t kPixelsInDeck = 32;

// A riffle moves byte i of 96 to 2i mod 95. Five of them move 3p + c to 96p + 32c, which is
// p + 32c: each colour's bytes then stand together, in order.
[[gnu::always_inline]] inline Deck riffled(const Deck& deck) {
  return {zip_lo(deck[0], deck[3]), zip_hi(deck[0], deck[3]), zip_lo(deck[1], deck[4]),
          zip_hi(deck[1], deck[4]), zip_lo(deck[2], deck[5]), zip_hi(deck[2], deck[5])};
}

// Both targets are little-endian, so a zero after each byte widens it.
void store_widened(Cards first, Cards second, std::uint16_t* out) {
  auto* const bytes = reinterpret_cast<std::uint8_t*>(out);
  const Cards zeros(0);
  zip_lo(first, zeros).store_unaligned(bytes);
  zip_hi(first, zeros).store_unaligned(bytes + 16);
  zip_lo(second, zeros).store_unaligned(bytes + 32);
  zip_hi(second, zeros).store_unaligned(bytes + 48);
}

}  // namespace

void split_rgb(std::span<const std::uint8_t> rgb, std::uint16_t* out, std::size_t plane) {
  const std::size_t pixels = rgb.size() / 3;
  std::size_t pixel = 0;
  for (; pixel + kPixelsInDeck <= pixels; pixel += kPixelsInDeck) {
    const auto cards = [&](std::size_t at) { return Cards::load_unaligned(&rgb[3 * pixel + at]); };
    const Deck mixed{cards(0), cards(16), cards(32), cards(48), cards(64), cards(80)};
    const Deck deck = riffled(riffled(riffled(riffled(riffled(mixed)))));
    store_widened(deck[0], deck[1], out + pixel);
    store_widened(deck[2], deck[3], out + plane + pixel);
    store_widened(deck[4], deck[5], out + 2 * plane + pixel);
  }
  for (; pixel < pixels; ++pixel) {
    for (std::size_t colour = 0; colour < 3; ++colour) {
      out[colour * plane + pixel] = rgb[3 * pixel + colour];
    }
  }
}

}  // namespace voxtally
