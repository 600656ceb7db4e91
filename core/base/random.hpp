// Random numbers that equal NumPy's `default_rng`, so that anyone can repeat our draws in Python.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace voxtally {

/// O'Neill's PCG64 (XSL-RR), seeded through NumPy's SeedSequence.
class Random {
 public:
  /// `default_rng(list(entropy))`. One number alone gives `default_rng(number)`.
  explicit Random(std::span<const std::uint64_t> entropy);
  /// `default_rng([seed, zlib.crc32(name.encode())])`: a stream for each name.
  Random(std::uint64_t seed, std::string_view name);

  std::uint64_t next() {
    state_ = state_ * kMultiplier + increment_;
    const auto folded = static_cast<std::uint64_t>(state_ >> 64 ^ state_);
    const auto turn = static_cast<unsigned>(state_ >> 122);
    return folded >> turn | folded << (-turn & 63);
  }

  /// `integers(0, bound)`: Lemire's method, which rejects the few products that would bias it.
  std::uint32_t below(std::uint32_t bound) {
    if (bound == 1) return 0;
    std::uint64_t product = std::uint64_t{next_half()} * bound;
    if (static_cast<std::uint32_t>(product) < bound) {
      const std::uint32_t biased = -bound % bound;
      while (static_cast<std::uint32_t>(product) < biased) {
        product = std::uint64_t{next_half()} * bound;
      }
    }
    return static_cast<std::uint32_t>(product >> 32);
  }

  /// `random()`: uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  using Wide = __uint128_t;
  static constexpr Wide kMultiplier = Wide{0x2360ed051fc65da4} << 64 | 0x4385df649fccf645;

  std::uint32_t next_half() {
    has_half_ = !has_half_;
    if (!has_half_) return half_;
    const std::uint64_t both = next();
    half_ = static_cast<std::uint32_t>(both >> 32);
    return static_cast<std::uint32_t>(both);
  }

  Wide state_ = 0;
  Wide increment_ = 0;
  std::uint32_t half_ = 0;
  bool has_half_ = false;
};

}  // namespace voxtally
