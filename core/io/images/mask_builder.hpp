// Turning stretches of stored values into labelled regions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "image/mask.hpp"
#include "io/images/stretches.hpp"

namespace voxtally {

class MaskBuilder {
 public:
  MaskBuilder(const Grid& grid, const VoxelType& type, std::string file_name);

  /// Throws an Error on a value that is no whole number once it is scaled.
  void add(std::span<const Stretch> stretches);
  Mask finish() &&;

 private:
  struct CachedValue {
    std::uint64_t stored = 0;
    /// Null for the background.
    Region* region = nullptr;
    bool is_set = false;
  };

  Region* region_for(std::uint64_t stored);

  Mask mask_;
  VoxelType type_;
  std::string file_name_;
  RowCutter cutter_;
  std::uint32_t done_ = 0;
  std::uint64_t runs_ = 0;
  /// Stored values seen lately, by hash, so that each is scaled, checked and looked up once.
  std::array<CachedValue, 1024> cache_{};
};

}  // namespace voxtally
