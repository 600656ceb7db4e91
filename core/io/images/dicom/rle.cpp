#include <algorithm>

#include "io/images/dicom/dicom_file.hpp"
#include "io/images/dicom/frame_codecs.hpp"

namespace voxtally::dicom {

// A frame has a segment of PackBits for each byte of a sample, the highest first.
void decode_rle(Bytes encoded, std::size_t sample_bytes, std::span<std::uint16_t> frame,
                const std::string& file_name) {
  constexpr std::size_t kHeaderBytes = 64;
  const auto require = [&](bool is_sound) {
    if (!is_sound) fail_damaged(file_name, "a frame's run-length code is invalid");
  };
  require(encoded.size() >= kHeaderBytes && load<std::uint32_t>(encoded.data()) == sample_bytes);
  std::ranges::fill(frame, 0);
  for (std::size_t segment = 1; segment <= sample_bytes; ++segment) {
    std::size_t at = load<std::uint32_t>(&encoded[4 * segment]);
    const std::size_t end =
        segment < sample_bytes ? load<std::uint32_t>(&encoded[4 * segment + 4]) : encoded.size();
    require(end <= encoded.size());
    for (std::size_t done = 0; done < frame.size();) {
      require(at < end);
      const std::size_t code = encoded[at++];
      if (code == 128) continue;
      const bool repeats = code > 128;
      const std::size_t count = repeats ? 257 - code : code + 1;
      const std::size_t stored = repeats ? 1 : count;
      // A segment of odd length may be padded with one more sample.
      require(stored <= end - at && count <= frame.size() - done + 1);
      for (std::size_t index = 0; index < count && done < frame.size(); ++index, ++done) {
        frame[done] = frame[done] << 8 | encoded[repeats ? at : at + index];
      }
      at += stored;
    }
  }
}

}  // namespace voxtally::dicom
