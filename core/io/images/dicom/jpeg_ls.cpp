// Section numbers and the letters a, b, c, d and k are those of ITU-T T.87.
#include <algorithm>
#include <utility>
#include <vector>

#include "io/images/dicom/dicom_file.hpp"
#include "io/images/dicom/frame_codecs.hpp"

namespace voxtally::dicom {
namespace {

class JpegLs {
 public:
  JpegLs(Bytes encoded, const std::string& file_name) : bytes_(encoded), file_name_(file_name) {}

  void decode(std::uint32_t columns, std::span<std::uint16_t> frame) {
    read_header(columns, frame.size() / columns);
    // Rows have a place before their first sample and one after their last (A.2.1).
    std::vector<int> above(columns + 2);
    std::vector<int> row(columns + 2);
    for (auto out = frame.begin(); out != frame.end(); std::swap(above, row)) {
      above[columns + 1] = above[columns];
      row[0] = above[1];
      for (std::uint32_t x = 1; x <= columns; ++x) {
        const int a = row[x - 1];
        const int b = above[x];
        const int c = above[x - 1];
        const int context = 81 * region(above[x + 1] - b) + 9 * region(b - c) + region(c - a);
        if (context != 0) {
          row[x] = decode_regular(context, a, b, c);
          continue;
        }
        const std::uint32_t length = run_length(columns + 1 - x);
        std::fill_n(&row[x], length, a);
        x += length;
        if (x <= columns) row[x] = decode_interruption(a, above[x]);
      }
      out = std::copy_n(&row[1], columns, out);
    }
  }

 private:
  struct Context {
    std::int64_t magnitude = 0;
    int count = 1;
    int bias = 0;
    int correction = 0;
    int negatives = 0;
  };

  static constexpr std::array<int, 32> kRunOrders{0, 0, 0, 0, 1,  1,  1,  1,  2,  2, 2,
                                                  2, 3, 3, 3, 3,  4,  4,  5,  5,  6, 6,
                                                  7, 7, 8, 9, 10, 11, 12, 13, 14, 15};

  void require(bool is_sound) const {
    if (!is_sound) fail_damaged(file_name_, "a frame is not one grey, lossless JPEG-LS image");
  }

  int next_byte() {
    require(at_ < bytes_.size());
    return bytes_[at_++];
  }

  int next_word() {
    const int high = next_byte();
    return high << 8 | next_byte();
  }

  void read_header(std::uint32_t columns, std::size_t rows) {
    enum Marker { kStart = 0xFFD8, kScan = 0xFFDA, kFrame = 0xFFF7, kPresets = 0xFFF8 };
    require(next_word() == kStart);
    int precision = 0;
    for (int marker = 0; marker != kScan;) {
      marker = next_word();
      const std::size_t start = at_;
      const int length = next_word();
      require(marker > 0xFFDD || marker == kScan);
      if (marker == kFrame) {
        precision = next_byte();
        require(std::cmp_equal(next_word(), rows) && std::cmp_equal(next_word(), columns) &&
                next_byte() == 1);
      } else if (marker == kPresets) {
        require(next_byte() == 1);
        largest_ = next_word();
        for (int& threshold : thresholds_) threshold = next_word();
        reset_ = next_word();
      } else if (marker == kScan) {
        // One component, then no mapping table, no loss, no interleaving and no shift.
        require(next_byte() == 1);
        next_byte();
        require(next_word() == 0 && next_word() == 0);
      }
      require(start + length >= at_);
      at_ = start + length;
    }
    require(precision >= 2 && precision <= 16);
    set_defaults(precision);
  }

  // C.2.4.1.1 and A.2.1.
  void set_defaults(int precision) {
    if (largest_ == 0) largest_ = (1 << precision) - 1;
    if (reset_ == 0) reset_ = 64;
    require(reset_ >= 3);
    constexpr std::array kBasic{3, 7, 21};
    for (int index = 0, least = 1; index < 3; least = thresholds_[index++]) {
      const int floor = index + 2;
      const int usual =
          largest_ >= 128 ? (std::min(largest_, 4095) + 128) / 256 * (kBasic[index] - floor) + floor
                          : std::max(floor, kBasic[index] / (256 / (largest_ + 1)));
      if (thresholds_[index] != 0) continue;
      thresholds_[index] = usual > largest_ || usual < least ? least : usual;
    }
    value_bits_ = std::bit_width(static_cast<unsigned>(largest_));
    code_limit_ = 2 * (std::max(2, value_bits_) + std::max(8, value_bits_));
    contexts_.fill({.magnitude = std::max(2, (largest_ + 33) / 64)});
  }

  // The byte after 0xFF gives only seven bits, so that data never looks like a marker.
  int read_bits(int count) {
    int bits = 0;
    for (; count > 0; --count) {
      if (bits_left_ == 0) {
        bits_left_ = byte_ == 0xFF ? 7 : 8;
        byte_ = next_byte();
        require(byte_ >> bits_left_ == 0);
      }
      bits = bits << 1 | (byte_ >> --bits_left_ & 1);
    }
    return bits;
  }

  // A.5.3.
  int read_golomb(int k, int limit) {
    int zeros = 0;
    while (read_bits(1) == 0) require(++zeros < limit - value_bits_);
    const int value =
        zeros < limit - value_bits_ - 1 ? zeros << k | read_bits(k) : read_bits(value_bits_) + 1;
    require(value <= 2 * (largest_ + 1));
    return value;
  }

  [[nodiscard]] int golomb_order(std::int64_t magnitude, int count) const {
    int k = 0;
    while (std::int64_t{count} << k < magnitude) ++k;
    require(k <= 20);
    return k;
  }

  [[nodiscard]] int region(int gradient) const {
    const int size = std::abs(gradient);
    const int level =
        (size > 0) + (size >= thresholds_[0]) + (size >= thresholds_[1]) + (size >= thresholds_[2]);
    return gradient < 0 ? -level : level;
  }

  [[nodiscard]] int wrapped(int value) const {
    const int range = largest_ + 1;
    return (value % range + range) % range;
  }

  void count_in(Context& context) const {
    if (context.count == reset_) {
      context.magnitude >>= 1;
      context.count >>= 1;
      context.bias >>= 1;
      context.negatives >>= 1;
    }
    ++context.count;
  }

  // A.4 to A.6.
  int decode_regular(int signed_context, int a, int b, int c) {
    const int sign = signed_context < 0 ? -1 : 1;
    Context& own = contexts_[std::abs(signed_context)];
    const int median = std::clamp(a + b - c, std::min(a, b), std::max(a, b));
    const int predicted = std::clamp(median + sign * own.correction, 0, largest_);
    const int k = golomb_order(own.magnitude, own.count);
    const int mapped = read_golomb(k, code_limit_);
    int error = mapped % 2 == 0 ? mapped / 2 : -(mapped + 1) / 2;
    if (k == 0 && 2 * own.bias <= -own.count) error = -error - 1;
    own.bias += error;
    own.magnitude += std::abs(error);
    count_in(own);
    if (own.bias <= -own.count) {
      own.bias = std::max(own.bias + own.count, 1 - own.count);
      own.correction = std::max(own.correction - 1, -128);
    } else if (own.bias > 0) {
      own.bias = std::min(own.bias - own.count, 0);
      own.correction = std::min(own.correction + 1, 127);
    }
    return wrapped(predicted + sign * error);
  }

  // A.7.1.
  std::uint32_t run_length(std::uint32_t most) {
    std::uint32_t length = 0;
    while (read_bits(1) == 1) {
      length += 1U << kRunOrders[run_index_];
      if (length <= most && run_index_ < 31) ++run_index_;
      if (length >= most) return most;
    }
    length += read_bits(kRunOrders[run_index_]);
    require(length < most);
    return length;
  }

  // A.7.2.
  int decode_interruption(int a, int b) {
    const int type = a == b ? 1 : 0;
    Context& own = contexts_[kRegularContexts + type];
    const int k = golomb_order(own.magnitude + type * (own.count >> 1), own.count);
    const int mapped = read_golomb(k, code_limit_ - kRunOrders[run_index_] - 1);
    const int odd = (mapped + type) % 2;
    int error = (mapped + type + odd) / 2;
    if ((k != 0 || 2 * own.negatives >= own.count) == (odd == 1)) error = -error;
    own.negatives += error < 0 ? 1 : 0;
    own.magnitude += (mapped + 1 - type) >> 1;
    count_in(own);
    run_index_ = std::max(run_index_ - 1, 0);
    return wrapped(a > b ? b - error : b + error);
  }

  static constexpr int kRegularContexts = 365;

  Bytes bytes_;
  const std::string& file_name_;
  std::size_t at_ = 0;
  int byte_ = 0;
  int bits_left_ = 0;
  int largest_ = 0;
  int reset_ = 0;
  int value_bits_ = 0;
  int code_limit_ = 0;
  int run_index_ = 0;
  std::array<int, 3> thresholds_{};
  std::array<Context, kRegularContexts + 2> contexts_{};
};

}  // namespace

void decode_jpeg_ls(Bytes encoded, std::uint32_t columns, std::span<std::uint16_t> frame,
                    const std::string& file_name) {
  JpegLs(encoded, file_name).decode(columns, frame);
}

}  // namespace voxtally::dicom
