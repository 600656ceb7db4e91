// Numbers at any address and in either byte order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace voxtally {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::uint8_t>;

template <class Value>
Value load(const void* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class Value>
Value load(const void* address, bool big_endian) {
  auto bytes = load<std::array<std::uint8_t, sizeof(Value)>>(address);
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Value>(bytes);
}

/// Whether the 32 bytes at `address` are all zero.
inline bool is_zero_block(const std::uint8_t* address) {
  return (load<std::uint64_t>(address) | load<std::uint64_t>(address + 8) |
          load<std::uint64_t>(address + 16) | load<std::uint64_t>(address + 24)) == 0;
}

}  // namespace voxtally
