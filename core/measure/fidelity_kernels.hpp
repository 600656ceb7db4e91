// The kernels of PSNR and SSIM, which are compiled once for each instruction set.
//
// Every loop works on each column by itself, and columns are summed last and in order, so the width
// of the vectors cannot change a bit of the result.
#pragma once

#include <cstddef>
#include <cstdint>

namespace voxtally {

/// The columns in one partial sum. It is fixed, so that every target adds in the same order.
inline constexpr int kStripWindows = 64;
inline constexpr int kLargestSsimRadius = 5;

/// Up to `kStripWindows` columns of windows, down one channel of two pictures.
struct SsimStrip {
  const std::uint16_t* reference = nullptr;
  const std::uint16_t* prediction = nullptr;
  std::size_t stride = 0;
  int rows = 0;
  int windows = 0;
  /// 3 or 5, and the weights at each distance from the window's centre.
  int radius = 0;
  double weights[kLargestSsimRadius + 1]{};
  double variance_scale = 1;
  double c1 = 0;
  double c2 = 0;
};

double sum_ssim_avx512(const SsimStrip& strip);
double sum_ssim_avx2(const SsimStrip& strip);
std::uint64_t squared_error_avx2(const std::uint16_t* x, const std::uint16_t* y, std::size_t count);

// Internal linkage keeps the linker from choosing one instruction set's copy for all.
namespace {

// With s = x + y and d = x - y, SSIM needs the local means of only four maps, not five:
//   4 μx μy = μs² - μd²,   2 (μx² + μy²) = μs² + μd²,   and the same for the variances.
enum SsimMap : std::uint8_t { kSum, kDifference, kSumSquared, kDifferenceSquared, kSsimMaps };

// Windows are taken in groups whose rows fit the first-level cache, which tends to be larger where
// there is AVX-512.
#ifdef __AVX512F__
constexpr int kBandWindows = 64;
#else
constexpr int kBandWindows = 32;
#endif

template <int kRadius>
class SsimKernel {
 public:
  explicit SsimKernel(const SsimStrip& strip) : strip_(strip) {}

  double added_to(double total) {
    load(0);
    for (int top_row = 0, row = 0; top_row + kTaps <= strip_.rows; top_row += 2) {
      for (; row < top_row + kRingRows && row < strip_.rows; ++row) {
        blur_across(row);
        // Loading a row early lets its stores finish before they are read at other offsets.
        if (row + 1 < strip_.rows) load(row + 1);
      }
      blur_down_twice(top_row);
      add_similarities(means_[0]);
      if (top_row + kTaps < strip_.rows) add_similarities(means_[1]);
    }
    for (int column = 0; column < strip_.windows; ++column) total += totals_[column];
    return total;
  }

 private:
  using Means = double[kSsimMaps][kBandWindows];

  static constexpr int kTaps = 2 * kRadius + 1;
  static constexpr int kRingRows = kTaps + 1;
  static constexpr int kRowsAhead = 4;
  static constexpr int kSamplesPerCacheLine = 32;

  void load(int row) {
    const std::uint16_t* x = strip_.reference + row * strip_.stride;
    const std::uint16_t* y = strip_.prediction + row * strip_.stride;
    if (row + kRowsAhead < strip_.rows) {
      for (int column = 0; column < strip_.windows + kTaps - 1; column += kSamplesPerCacheLine) {
        __builtin_prefetch(x + kRowsAhead * strip_.stride + column);
        __builtin_prefetch(y + kRowsAhead * strip_.stride + column);
      }
    }
    for (int column = 0; column < strip_.windows + kTaps - 1; ++column) {
      const double sum = x[column] + y[column];
      const double difference = x[column] - y[column];
      samples_[kSum][column] = sum;
      samples_[kDifference][column] = difference;
      samples_[kSumSquared][column] = sum * sum;
      samples_[kDifferenceSquared][column] = difference * difference;
    }
  }

  // `lines[tap]` starts at the samples under that tap of the first window.
  [[gnu::always_inline]] double blurred(const double* const* lines, int column) const {
    double value = strip_.weights[0] * lines[kRadius][column];
    for (int step = 1; step <= kRadius; ++step) {
      value +=
          strip_.weights[step] * (lines[kRadius - step][column] + lines[kRadius + step][column]);
    }
    return value;
  }

  void blur(const double* const* lines, double* __restrict out) const {
    for (int column = 0; column < kBandWindows; ++column) out[column] = blurred(lines, column);
  }

  // A window and the one below it share all rows but one, which are then read once for both.
  void blur_twice(const double* const* lines, double* __restrict upper,
                  double* __restrict lower) const {
    for (int column = 0; column < kBandWindows; ++column) {
      const double first = blurred(lines, column);
      const double second = blurred(lines + 1, column);
      upper[column] = first;
      lower[column] = second;
    }
  }

  void blur_across(int row) {
    for (int map = 0; map < kSsimMaps; ++map) {
      const double* lines[kTaps];
      for (int tap = 0; tap < kTaps; ++tap) lines[tap] = samples_[map] + tap;
      blur(lines, ring_[row % kRingRows][map]);
    }
  }

  void blur_down_twice(int top_row) {
    for (int map = 0; map < kSsimMaps; ++map) {
      const double* lines[kRingRows];
      for (int tap = 0; tap < kRingRows; ++tap)
        lines[tap] = ring_[(top_row + tap) % kRingRows][map];
      blur_twice(lines, means_[0][map], means_[1][map]);
    }
  }

  void add_similarities(const Means& means) {
    for (int column = 0; column < kBandWindows; ++column) {
      const double sum = means[kSum][column] * means[kSum][column];
      const double difference = means[kDifference][column] * means[kDifference][column];
      const double sum_variance = means[kSumSquared][column] - sum;
      const double difference_variance = means[kDifferenceSquared][column] - difference;
      totals_[column] +=
          ((sum - difference + luminance_) * (sum_variance - difference_variance + contrast_)) /
          ((sum + difference + luminance_) * (sum_variance + difference_variance + contrast_));
    }
  }

  const SsimStrip strip_;
  const double luminance_ = 2 * strip_.c1;
  const double contrast_ = 2 * strip_.c2 / strip_.variance_scale;
  alignas(64) double samples_[kSsimMaps][kBandWindows + 16]{};
  // The last rows, blurred across. The padding spreads them over the sets of the cache.
  alignas(64) double ring_[kRingRows][kSsimMaps][kBandWindows + 8]{};
  alignas(64) Means means_[2]{};
  alignas(64) double totals_[kBandWindows]{};
};

inline std::uint64_t squared_error(const std::uint16_t* x, const std::uint16_t* y,
                                   std::size_t count) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < count; ++at) {
    // A negative difference wraps around, and its square is the same modulo 2³².
    const std::uint32_t difference = x[at] - y[at];
    const std::uint32_t square = difference * difference;
    sum += square;
  }
  return sum;
}

inline double sum_ssim(const SsimStrip& strip) {
  double total = 0;
  for (int first = 0; first < strip.windows; first += kBandWindows) {
    SsimStrip band = strip;
    band.reference += first;
    band.prediction += first;
    band.windows = strip.windows - first < kBandWindows ? strip.windows - first : kBandWindows;
    total = strip.radius == 3 ? SsimKernel<3>(band).added_to(total)
                              : SsimKernel<5>(band).added_to(total);
  }
  return total;
}

}  // namespace
}  // namespace voxtally
