// The fast kernels of the read path, each against zlib or a plain loop.
#include <libdeflate.h>

#include <random>

#include "files.hpp"
#include "io/compression/checksum.hpp"
#include "io/images/stretches.hpp"

namespace voxtally {
namespace {

Bytes view(const std::string& bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string inflated(const std::string& bytes) {
  const auto stream = inflating_stream(file_of("a.gz", bytes), 0);
  std::string out;
  for (Piece piece; (piece = stream->take(1, UINT32_MAX)).size() > 0;) {
    out.append(reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size());
    out.append(piece.zeros, '\0');
  }
  return out;
}

// Zeros of every length around the window's, short patterns, far copies, and skewed noise, whose
// rare bytes get the longest codes.
std::string mixture(unsigned seed, std::size_t size) {
  std::mt19937 random(seed);
  std::string bytes(1, '\0');
  while (bytes.size() < size) {
    const std::size_t length = random() % (2U << random() % 17);
    const unsigned kind = random() % 5;
    const std::size_t distance =
        1 + random() % std::min<std::size_t>(bytes.size(), kind == 1 ? 20 : 40000);
    if (kind == 0 || kind == 4) bytes.append(length, '\0');
    for (std::size_t count = 0; count < length / 4 && kind % 4 != 0; ++count) {
      bytes += kind == 3 ? static_cast<char>(random() % (1U << std::countr_zero(random() | 256)))
                         : bytes[bytes.size() - distance];
    }
    bytes += static_cast<char>(random());
  }
  return bytes;
}

TEST(Inflate, RestoresWhatZlibCompressedAtAnySetting) {
  unsigned seed = 0;
  for (const int strategy : {Z_DEFAULT_STRATEGY, Z_FIXED, Z_RLE, Z_HUFFMAN_ONLY}) {
    for (const int level : {0, 1, 6}) {
      const std::string bytes = mixture(++seed, 400'000);
      EXPECT_TRUE(inflated(deflated(bytes, seed % 2 ? kGzip : kZlib, level, strategy)) == bytes)
          << "strategy " << strategy << ", level " << level;
    }
  }
}

TEST(Inflate, RestoresWhatLibdeflateCompressed) {
  for (const int level : {1, 6}) {
    const std::string bytes = mixture(100 + level, 600'000);
    std::string packed(bytes.size(), '\0');
    libdeflate_compressor* const compressor = libdeflate_alloc_compressor(level);
    packed.resize(libdeflate_gzip_compress(compressor, bytes.data(), bytes.size(), packed.data(),
                                           packed.size()));
    libdeflate_free_compressor(compressor);
    EXPECT_TRUE(inflated(packed) == bytes) << "level " << level;
  }
}

TEST(Inflate, CrossesBlocksOfInputInsideCodes) {
  std::mt19937 random(1);
  std::string bytes(900'000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % 100);
  EXPECT_TRUE(inflated(deflated(bytes, kGzip, 1)) == bytes);
}

TEST(Inflate, CountsZerosInsteadOfWritingThem) {
  for (const int level : {1, 6}) {
    const std::string packed = deflated(std::string(3'000'000, '\0'), kGzip, level);
    const auto stream = inflating_stream(file_of("a.gz", packed), 0);
    std::size_t written = 0;
    for (Piece piece; (piece = stream->take(1, UINT32_MAX)).size() > 0;)
      written += piece.bytes.size();
    EXPECT_LT(written, 30'000U);
  }
}

TEST(Gzip, JoinsMembersAndAllowsPadding) {
  EXPECT_EQ(inflated(deflated("ab") + deflated("") + deflated("cd") + std::string(9, '\0')),
            "abcd");
  EXPECT_REFUSAL(inflated(deflated("ab") + "cd"), "other data follows");
}

TEST(Gzip, PassesOptionalHeaderFieldsAndChecksThem) {
  Bytef words[] = "words";
  gz_header header{.extra = words, .extra_len = 6, .name = words, .comment = words, .hcrc = 1};
  std::string packed = deflated("abc", kGzip, 6, Z_DEFAULT_STRATEGY, &header);
  EXPECT_EQ(inflated(packed), "abc");
  packed[13] = 'x';
  EXPECT_REFUSAL(inflated(packed), "checksum of the gzip header");
  packed[3] |= 0x20;
  EXPECT_REFUSAL(inflated(packed), "header is invalid");
}

TEST(Gzip, EveryTruncationIsAnErrorAndNoFlippedBitChangesTheData) {
  const std::string bytes = mixture(7, 300).substr(0, 300) + std::string(5000, '\0') + "end";
  for (const int wrapper : {kGzip, kZlib}) {
    const std::string packed = deflated(bytes, wrapper);
    for (std::size_t size = 2; size < packed.size(); ++size) {
      EXPECT_REFUSAL(inflated(packed.substr(0, size)), "truncated-file") << size;
    }
    for (std::size_t bit = 0; bit < 8 * packed.size(); ++bit) {
      std::string damaged = packed;
      damaged[bit / 8] ^= 1 << bit % 8;
      const std::string outcome = refusal([&] { EXPECT_TRUE(inflated(damaged) == bytes) << bit; });
      EXPECT_TRUE(bit / 8 < packed.size() - 4 || outcome != "accepted") << bit;
    }
  }
}

TEST(Checksum, AgreesWithZlibOverZeros) {
  for (const std::size_t zeros : {0, 1, 31, 258, 65521, 1'000'003}) {
    const std::string start = mixture(zeros, 3000);
    const std::string all = start + std::string(zeros, '\0');
    const Piece piece{view(start), zeros};
    EXPECT_EQ(extend_crc32(77, piece), crc32(77, view(all).data(), all.size()));
    EXPECT_EQ(extend_adler32(77, piece), adler32(77, view(all).data(), all.size()));
  }
  EXPECT_EQ(extend_crc32(77, {.zeros = 1ULL << 32}),
            extend_crc32(extend_crc32(77, {.zeros = 1U << 31}), {.zeros = 1U << 31}));
}

TEST(Checksum, FoldedAgreesWithZlibAtAnyLengthAndAlignment) {
  std::mt19937 random(5);
  std::string noise(140'000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  for (const std::size_t size : {0, 15, 1499, 1500, 1504, 2400, 9391, 9392, 9408, 131'330}) {
    const Bytes bytes = view(noise).subspan(size % 7, size);
    const std::uint32_t before = random();
    EXPECT_EQ(extend_folded_crc32(before, bytes), crc32(before, bytes.data(), size)) << size;
  }
}

TEST(Stretches, AgreeWithAPlainLoopAtEveryWidth) {
  for (const std::size_t width : {1, 2, 4, 8}) {
    for (const std::size_t count : {1, 8, 63, 64, 65, 129, 30'000}) {
      const std::string bytes = mixture(count, count * width).substr(0, count * width);
      std::vector<std::pair<std::uint32_t, std::uint64_t>> expected;
      for (std::uint32_t voxel = 0; voxel < count; ++voxel) {
        std::uint64_t value = 0;
        std::memcpy(&value, &bytes[voxel * width], width);
        if (!expected.empty() && expected.back().second == value) expected.pop_back();
        expected.emplace_back(5 + voxel + 1, value);
      }
      decltype(expected) found;
      find_stretches(view(bytes), width, 5, [&](std::span<const Stretch> stretches) {
        for (const auto [end, stored] : stretches) found.emplace_back(end, stored);
      });
      EXPECT_TRUE(found == expected) << count << " voxels of width " << width;
    }
  }
}

TEST(Stretches, VoxelsMayStraddleBytesAndZeros) {
  std::string voxels = mixture(3, 480'000).substr(0, 480'000);
  const std::string file = NiftiHeader({300, 400}, 768).bytes + voxels;
  std::vector<std::uint32_t> values(120'000);
  std::memcpy(values.data(), voxels.data(), voxels.size());
  for (const int level : {1, 6}) {
    EXPECT_TRUE(dense(mask_in("a.nii.gz", deflated(file, kGzip, level))) ==
                std::vector<Label>(values.begin(), values.end()));
  }
}

}  // namespace
}  // namespace voxtally
