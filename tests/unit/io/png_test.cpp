#include "io/images/png.hpp"

#include <spng.h>

#include <random>

#include "files.hpp"

namespace voxtally {
namespace {

using Labels = std::vector<Label>;

std::string png(spng_ihdr header, const std::string& pixels) {
  spng_ctx* const context = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(context, &header);
  spng_plte palette{3, {{0, 0, 0}, {255, 0, 0}, {1, 2, 3}}};
  if (header.color_type == SPNG_COLOR_TYPE_INDEXED) spng_set_plte(context, &palette);
  int status =
      spng_encode_image(context, pixels.data(), pixels.size(), SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE);
  EXPECT_EQ(status, SPNG_OK);
  std::size_t size = 0;
  void* const buffer = spng_get_png_buffer(context, &size, &status);
  std::string bytes(static_cast<const char*>(buffer), size);
  std::free(buffer);
  spng_ctx_free(context);
  return bytes;
}

std::string row_png(std::uint32_t width, std::uint8_t depth, std::uint8_t colour_type,
                    const std::vector<std::uint8_t>& bytes) {
  return png({width, 1, depth, colour_type}, bytes_of(bytes));
}

Labels labels(const std::string& bytes, bool as_colours = false) {
  return dense(mask_in("a.PNG", bytes, as_colours));
}

TEST(Png, GreyValuesAreLabelsAtEveryDepth) {
  EXPECT_EQ(labels(row_png(3, 1, 0, {0b01100000})), (Labels{0, 1, 1}));
  EXPECT_EQ(labels(row_png(3, 4, 0, {0x0F, 0x20})), (Labels{0, 15, 2}));
  EXPECT_EQ(labels(row_png(2, 8, 0, {0, 255})), (Labels{0, 255}));
  EXPECT_EQ(labels(row_png(2, 16, 0, {0, 1, 1, 0})), (Labels{1, 256}));
  EXPECT_EQ(labels(row_png(2, 1, 0, {0b01000000}), true), (Labels{0, 0xFFFFFF}));
}

TEST(Png, PalettesGiveIndicesOrColours) {
  const std::string bytes = row_png(3, 2, 3, {0b00011000});
  EXPECT_EQ(labels(bytes), (Labels{0, 1, 2}));
  EXPECT_EQ(labels(bytes, true), (Labels{0, 0xFF0000, 0x010203}));
  EXPECT_EQ(read_picture(file_of("a.png", bytes)).samples, (Samples{0, 255, 1, 0, 0, 2, 0, 0, 3}));
}

TEST(Png, ColoursAreLabelsUnlessAllAreGrey) {
  EXPECT_EQ(labels(row_png(2, 8, 2, {7, 7, 7, 1, 2, 3})), (Labels{0x070707, 0x010203}));
  EXPECT_EQ(labels(row_png(2, 8, 6, {7, 7, 7, 255, 0, 0, 0, 0})), (Labels{7, 0}));
  EXPECT_REFUSAL(labels(row_png(2, 8, 4, {0, 255, 0, 0})), "alpha channel alone");
}

TEST(Png, PicturesArePlanesWhetherInterlacedOrNot) {
  constexpr std::size_t kPixels = 200 * 130;
  std::mt19937 random(1);
  std::string pixels(3 * kPixels, '\0');
  Samples expected(pixels.size());
  for (std::size_t index = 0; index < pixels.size(); ++index) {
    expected[index % 3 * kPixels + index / 3] = random() % 256;
    pixels[index] = static_cast<char>(expected[index % 3 * kPixels + index / 3]);
  }
  const std::string plain = png({200, 130, 8, 2}, pixels);
  EXPECT_TRUE(uncompress_png(plain, 130 * 601));
  for (const std::string& bytes : {plain, png({200, 130, 8, 2, 0, 0, 1}, pixels)}) {
    const Picture picture = read_picture(file_of("a.png", bytes));
    EXPECT_EQ(picture.width, 200U);
    EXPECT_TRUE(picture.samples == expected);
  }
  const Picture deep = read_picture(file_of("a.png", row_png(1, 16, 4, {1, 2, 3, 4})));
  EXPECT_EQ(deep.peak, 65535);
  EXPECT_EQ(deep.samples, Samples{258});
}

TEST(Png, AnEmptyExifChunkIsPassedOver) {
  constexpr std::size_t kEndOfHeader = 33;
  const std::string length_type_and_crc("\0\0\0\0eXIf\xca\x79\x97\x04", 12);
  const std::string bytes = row_png(2, 8, 0, {0, 7}).insert(kEndOfHeader, length_type_and_crc);
  EXPECT_EQ(labels(bytes), (Labels{0, 7}));
}

TEST(Png, DamageIsAnError) {
  const std::string bytes = row_png(3, 8, 3, {0, 1, 2});
  constexpr std::size_t kEndChunkBytes = 12;
  for (std::size_t at = 0; at < bytes.size() - kEndChunkBytes; ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 1;
    EXPECT_REFUSAL(labels(damaged), "a.PNG") << at;
    EXPECT_REFUSAL(labels(bytes.substr(0, at)), "a.PNG") << at;
  }
  EXPECT_REFUSAL(labels("\xFF\xD8\xFF\xE0"), "JPEG");
}

}  // namespace
}  // namespace voxtally
