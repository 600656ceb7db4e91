#include "io/images/png.hpp"

#include <spng.h>

#include <algorithm>
#include <new>

#include "base/format.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/limits.hpp"
#include "io/images/align.hpp"
#include "io/images/mask_builder.hpp"

namespace voxtally {
namespace {

// Editors write EXIF, colour profiles and text in many ways that libspng calls damage. No chunk
// that a decoder may pass over changes a stored value, so all are dropped unread.
void drop_ancillary_chunks(std::string& png, const std::string& file_name) {
  constexpr std::size_t kFrameBytes = 12;
  constexpr std::size_t kSignatureBytes = 8;
  std::size_t at = kSignatureBytes;
  std::size_t kept = at;
  while (at + kFrameBytes <= png.size()) {
    const auto length = load<std::uint32_t>(&png[at], true);
    if (length > png.size() - at - kFrameBytes) break;
    const std::string_view type = std::string_view(png).substr(at + 4, 4);
    if (type == "IEND") break;
    if (type == "acTL" && length >= 4 && load<std::uint32_t>(&png[at + 8], true) > 1) {
      fail_unsupported(file_name, "The PNG is an animation of several frames.",
                       "Save each frame as its own file, or the stack as NIfTI.");
    }
    if (type[0] < 'a') {
      if (kept < at) std::memmove(&png[kept], &png[at], kFrameBytes + length);
      kept += kFrameBytes + length;
    }
    at += kFrameBytes + length;
  }
  if (kept < at) png.erase(kept, at - kept);
}

class Png {
 public:
  explicit Png(const File& file) : file_name_(file.name) {
    enforce(kPictureFileLimit, file.size, file_name_);
    bytes_ = read_whole(file, kPictureFileLimit.most);
    if (bytes_.starts_with("\xFF\xD8\xFF")) {
      fail_unsupported(file_name_, "The file is a JPEG, whose compression changes the values.",
                       "Save the original as PNG, or name this file .jpg.");
    }
    if (!bytes_.starts_with("\x89PNG")) fail_header(file_name_, "The file is not a PNG.");
    drop_ancillary_chunks(bytes_, file_name_);
    open(bytes_, 0);
    check(spng_get_ihdr(context_.get(), &header_));
    enforce(kAxisLimit, std::max(header_.width, header_.height), file_name_);
    enforce(kPixelLimit, grid().voxel_count(), file_name_);
  }

  [[nodiscard]] Grid grid() const { return pixel_grid(header_.height, header_.width, false); }
  [[nodiscard]] std::size_t pixel_count() const { return grid().voxel_count(); }
  [[nodiscard]] bool has_palette() const { return header_.color_type == SPNG_COLOR_TYPE_INDEXED; }
  [[nodiscard]] bool has_alpha() const { return (header_.color_type & 4) != 0; }
  [[nodiscard]] int colours() const {
    return (header_.color_type & 2) != 0 && !has_palette() ? 3 : 1;
  }
  [[nodiscard]] int peak() const { return (1 << header_.bit_depth) - 1; }

  /// A plane for each channel, alpha last, with the values as they are stored.
  Samples read_planes() {
    const std::size_t row_bytes = (header_.width * channels() * header_.bit_depth + 7) / 8;
    const bool is_interlaced = header_.interlace_method != 0;
    if (!is_interlaced) uncompressed_ = uncompress_png(bytes_, (1 + row_bytes) * header_.height);
    if (uncompressed_) {
      open({uncompressed_->bytes.get(), uncompressed_->size}, SPNG_CTX_IGNORE_ADLER32);
      check(spng_set_crc_action(context_.get(), SPNG_CRC_USE, SPNG_CRC_USE));
    }
    std::vector<std::uint8_t> packed(row_bytes * (is_interlaced ? header_.height : 1));
    check(spng_decode_image(context_.get(), packed.data(), packed.size(), SPNG_FMT_RAW,
                            is_interlaced ? 0 : SPNG_DECODE_PROGRESSIVE));
    Samples planes(channels() * pixel_count());
    for (std::size_t row = 0; row < header_.height; ++row) {
      if (!is_interlaced) {
        const int status = spng_decode_row(context_.get(), packed.data(), row_bytes);
        if (status != SPNG_EOI) check(status);
      }
      unpack(&packed[is_interlaced ? row * row_bytes : 0], &planes[row * header_.width]);
    }
    check(spng_decode_chunks(context_.get()));
    return planes;
  }

  /// As 0xRRGGBB; empty where the PNG has no palette.
  [[nodiscard]] std::vector<Label> palette_colours() const {
    spng_plte palette{};
    if (has_palette()) check(spng_get_plte(context_.get(), &palette));
    std::vector<Label> colours;
    for (const spng_plte_entry& entry : std::span(palette.entries, palette.n_entries)) {
      colours.push_back(entry.red << 16 | entry.green << 8 | entry.blue);
    }
    return colours;
  }

  /// Replaces a plane of palette indices by three of red, green and blue.
  void apply_palette(Samples& planes) const {
    spng_plte palette{};
    check(spng_get_plte(context_.get(), &palette));
    const std::size_t count = pixel_count();
    planes.resize(3 * count);
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
      if (planes[pixel] >= palette.n_entries) check(SPNG_EPLTE_IDX);
      const spng_plte_entry& entry = palette.entries[planes[pixel]];
      planes[pixel] = entry.red;
      planes[count + pixel] = entry.green;
      planes[2 * count + pixel] = entry.blue;
    }
  }

 private:
  void check(int status) const {
    if (status == SPNG_OK) return;
    if (status == SPNG_EMEM) throw std::bad_alloc();
    if (status == SPNG_IO_EOF) fail_truncated(file_name_, "The PNG ends too early.");
    fail({.code = "damaged-file",
          .file = file_name_,
          .message = formatted("The PNG is damaged: {}.", spng_strerror(status)),
          .remedy = "Save or copy the file again."});
  }

  void open(std::string_view bytes, int flags) {
    context_.reset(spng_ctx_new(flags));
    if (!context_) throw std::bad_alloc();
    check(spng_set_chunk_limits(context_.get(), kHeaderLimit.most, kHeaderLimit.most));
    check(spng_set_png_buffer(context_.get(), bytes.data(), bytes.size()));
  }

  [[nodiscard]] std::size_t channels() const { return colours() + (has_alpha() ? 1 : 0); }

  void unpack(const std::uint8_t* row, std::uint16_t* out) const {
    const std::size_t depth = header_.bit_depth;
    const std::size_t width = header_.width;
    const std::size_t step = channels();
    for (std::size_t channel = 0; channel < step; ++channel, out += pixel_count()) {
      if (depth == 8) {
        for (std::size_t x = 0; x < width; ++x) out[x] = row[x * step + channel];
      } else if (depth == 16) {
        for (std::size_t x = 0; x < width; ++x) {
          out[x] = load<std::uint16_t>(row + 2 * (x * step + channel), true);
        }
      } else {
        for (std::size_t x = 0; x < width; ++x) {
          out[x] = row[x * depth / 8] >> (8 - depth - x * depth % 8) & peak();
        }
      }
    }
  }

  std::string file_name_;
  std::string bytes_;
  std::optional<UncompressedPng> uncompressed_;
  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context_{nullptr, spng_ctx_free};
  spng_ihdr header_{};
};

bool is_uniform(std::span<const std::uint16_t> plane) {
  return std::ranges::equal(plane.subspan(1), plane.first(plane.size() - 1));
}

template <class Value>
Mask mask_of(std::span<const Value> values, const Grid& grid, const std::string& file_name) {
  MaskBuilder builder(grid, {.width = sizeof(Value)}, file_name);
  find_stretches({reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()},
                 sizeof(Value), 0, [&](auto stretches) { builder.add(stretches); });
  return std::move(builder).finish();
}

}  // namespace

Grid read_png_grid(const File& file) { return Png(file).grid(); }

Mask read_png_mask(const File& file, bool as_colours) {
  Png png(file);
  Samples planes = png.read_planes();
  const bool uses_palette = as_colours && png.has_palette();
  if (uses_palette) png.apply_palette(planes);
  const std::size_t count = png.pixel_count();
  const std::size_t step = uses_palette || png.colours() == 3 ? count : 0;
  const std::span<const std::uint16_t> red(planes.data(), count);
  const std::span<const std::uint16_t> green(planes.data() + step, count);
  const std::span<const std::uint16_t> blue(planes.data() + 2 * step, count);
  if (png.has_alpha() && !is_uniform(std::span(planes).last(count)) && is_uniform(red) &&
      is_uniform(green) && is_uniform(blue)) {
    fail_unsupported(file.name, "The mask is drawn in the alpha channel alone, which is not read.",
                     "Save it as a grey PNG with a background of 0.");
  }
  if (!as_colours && std::ranges::equal(red, green) && std::ranges::equal(red, blue)) {
    Mask mask = mask_of(red, png.grid(), file.name);
    mask.palette = png.palette_colours();
    return mask;
  }
  const std::uint32_t peak = uses_palette ? 255 : png.peak();
  const auto byte = [&](std::uint32_t value) { return peak == 255 ? value : value * 255 / peak; };
  std::vector<std::uint32_t> colours(count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    colours[pixel] = byte(red[pixel]) << 16 | byte(green[pixel]) << 8 | byte(blue[pixel]);
  }
  Mask mask = mask_of<std::uint32_t>(colours, png.grid(), file.name);
  mask.in_colour = true;
  return mask;
}

Picture read_png_picture(const File& file) {
  Png png(file);
  Picture picture{.width = png.grid().shape[0],
                  .height = png.grid().shape[1],
                  .channels = png.has_palette() ? 3 : png.colours(),
                  .peak = std::max(png.peak(), 255),
                  .samples = png.read_planes()};
  if (png.has_palette()) {
    png.apply_palette(picture.samples);
  } else if (png.peak() < 255) {
    for (std::uint16_t& sample : picture.samples) sample *= 255 / png.peak();
  }
  picture.samples.resize(picture.channels * png.pixel_count());
  return picture;
}

}  // namespace voxtally
