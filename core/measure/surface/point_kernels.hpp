// The kernels on lists of points, for any vector width. See vector_kernels.hpp.
#pragma once

#include <xsimd/xsimd.hpp>

#include "measure/surface/kernels.hpp"

namespace voxtally::surface {

template <class Architecture>
class PointKernels {
 public:
  // Take any point c as the champion, and let m be the box's centre and h its half size. The least
  // of |p − q|² − |c − q|² over all q in the box is |p − m|² − |c − m|² − 2 Σ h |p − c|, and p can
  // go if that is positive. Floats suffice, as `kSlack` keeps whatever rounding leaves in doubt.
  static std::size_t contenders(const PointColumns& given, const Box& given_box,
                                const float* given_scale, const PointColumns& given_kept) {
    const PointColumns points = given;
    const PointColumns kept = given_kept;
    const Box box = given_box;
    const Floats scale[3] = {given_scale[0], given_scale[1], given_scale[2]};
    const Champion champion = nearest_to_centre(points, box, scale);
    Integers champions[3];
    Floats pull[3];
    for (int axis = 0; axis < 3; ++axis) {
      champions[axis] = Integers(points.axes[axis][champion.index]);
      pull[axis] = scale[axis] * (4 * static_cast<float>(box.high[axis] - box.low[axis]));
    }
    std::size_t count = 0;
    for (std::size_t index = 0; index < points.count; index += kWidth) {
      const Positions own = load(points, index);
      Floats allowed(champion.from_centre);
      for (int axis = 0; axis < 3; ++axis) {
        allowed += pull[axis] * xsimd::abs(xsimd::to_float(own.axes[axis] - champions[axis]));
      }
      std::uint64_t stays = (from_centre(own, box, scale) <= allowed * kSlack).mask();
      if (points.count - index < kWidth) stays &= (1U << (points.count - index)) - 1;
      count += append(own, stays, kept, count);
    }
    return count;
  }

  // A minimum does not depend on the order of its terms, so not on the vector width either.
  static void nearest(const PointColumns& points, const std::int32_t* origin, TileBits bits,
                      const double* spacing_mm, double* squared_mm) {
    const Reals width_mm(spacing_mm[0]);
    const Reals height_mm(spacing_mm[1]);
    const Reals depth_mm(spacing_mm[2]);
    const Reals z(origin[2]);
    for_each_bit(bits, [&](int column, int row) {
      const Reals x(origin[0] + column);
      const Reals y(origin[1] + row);
      Reals least(__builtin_inf());
      for (std::size_t index = 0; index < points.count; index += Reals::size) {
        const Reals across = (load_reals(points.axes[0] + index) - x) * width_mm;
        const Reals along = (load_reals(points.axes[1] + index) - y) * height_mm;
        const Reals up = (load_reals(points.axes[2] + index) - z) * depth_mm;
        least = xsimd::min(least, across * across + along * along + up * up);
      }
      squared_mm[row * kTileWidth + column] = xsimd::reduce_min(least);
    });
  }

 private:
  using Integers = xsimd::batch<std::int32_t, Architecture>;
  using Lanes = xsimd::batch<std::uint32_t, Architecture>;
  using Floats = xsimd::batch<float, Architecture>;
  using Reals = xsimd::batch<double, Architecture>;

  static constexpr std::size_t kWidth = Integers::size;
  static constexpr float kSlack = 1 + 0x1p-19F;

  struct Positions {
    Integers axes[3];
  };

  struct Champion {
    std::int32_t index;
    float from_centre;
  };

  // By mask: the lanes that it selects, in order, and their number.
  struct Selections {
    std::uint32_t lanes[1 << kWidth][kWidth];
    std::uint8_t counts[1 << kWidth];
  };

  static constexpr Selections kSelections = [] {
    Selections all{};
    for (unsigned mask = 0; mask < 1U << kWidth; ++mask) {
      for (unsigned lane = 0; lane < kWidth; ++lane) {
        if ((mask >> lane & 1) != 0) all.lanes[mask][all.counts[mask]++] = lane;
      }
    }
    return all;
  }();

  static Positions load(const PointColumns& points, std::size_t index) {
    return {{Integers::load_unaligned(points.axes[0] + index),
             Integers::load_unaligned(points.axes[1] + index),
             Integers::load_unaligned(points.axes[2] + index)}};
  }

  static Reals load_reals(const std::int32_t* values) { return Reals::load_unaligned(values); }

  // Four times the squared distance from the box's centre, which keeps the differences whole.
  static Floats from_centre(const Positions& own, const Box& box, const Floats* scale) {
    Floats squared(0.0F);
    for (int axis = 0; axis < 3; ++axis) {
      const Floats twice =
          xsimd::to_float(own.axes[axis] + own.axes[axis] - (box.low[axis] + box.high[axis]));
      squared += scale[axis] * twice * twice;
    }
    return squared;
  }

  static Champion nearest_to_centre(const PointColumns& points, const Box& box,
                                    const Floats* scale) {
    Floats least(__builtin_inff());
    Integers starts(0);
    for (std::size_t index = 0; index < points.count; index += kWidth) {
      const Floats squared = from_centre(load(points, index), box, scale);
      starts = xsimd::select(xsimd::batch_bool_cast<std::int32_t>(squared < least),
                             Integers(static_cast<std::int32_t>(index)), starts);
      least = xsimd::min(least, squared);
    }
    const float best = xsimd::reduce_min(least);
    const int lane = __builtin_ctzll((least == Floats(best)).mask());
    return {starts.get(lane) + lane, best};
  }

  static Integers selected(Integers values, Lanes lanes) {
#ifdef __wasm__
    // xsimd would move each lane through memory. WebAssembly can select bytes, four to a lane.
    return wasm_i8x16_swizzle(values, lanes * 0x04040404U + 0x03020100U);
#else
    return xsimd::swizzle(values, lanes);
#endif
  }

  static std::size_t append(const Positions& own, std::uint64_t mask, const PointColumns& kept,
                            std::size_t count) {
    const Lanes lanes = Lanes::load_unaligned(kSelections.lanes[mask]);
    for (int axis = 0; axis < 3; ++axis) {
      selected(own.axes[axis], lanes).store_unaligned(kept.axes[axis] + count);
    }
    return kSelections.counts[mask];
  }
};

}  // namespace voxtally::surface
