// Storage for numbers in lanes. It starts on a cache line, so that no case's lanes straddle two.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace voxtally {

inline constexpr std::size_t kCacheLine = 64;

/// How many entries ahead a pass asks for the weights that it will need. Large tables outgrow the
/// cache, and would otherwise take more than linear time.
inline constexpr std::size_t kLookAhead = 24;

template <class Value>
struct LineAllocator {
  using value_type = Value;

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(::operator new(count * sizeof(Value), std::align_val_t{kCacheLine}));
  }
  void deallocate(Value* values, std::size_t /*count*/) {
    ::operator delete(values, std::align_val_t{kCacheLine});
  }
  bool operator==(const LineAllocator&) const = default;
};

template <class Value>
using LaneVector = std::vector<Value, LineAllocator<Value>>;

}  // namespace voxtally
