// JPEG files through libjpeg-turbo, with the settings that Pillow leaves it at.
#include <cstdio>
// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
//
#include <jerror.h>

#include "base/format.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/limits.hpp"
#include "io/images/align.hpp"
#include "io/images/raster.hpp"

namespace voxtally {
namespace {

class Jpeg {
 public:
  explicit Jpeg(const File& file) : file_name_(file.name) {
    enforce(kPictureFileLimit, file.size, file_name_);
    bytes_ = read_whole(file, kPictureFileLimit.most);
    if (!bytes_.starts_with("\xFF\xD8\xFF")) fail_header(file_name_, "The file is not a JPEG.");
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = &file_name_;
    errors_.error_exit = reject;
    // The library only warns of missing or damaged pixels, and makes them up.
    errors_.emit_message = [](j_common_ptr state, int level) {
      const int code = state->err->msg_code;
      const bool is_harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                               (code == JWRN_EXTRANEOUS_DATA && is_before_pixels(state));
      if (level < 0 && !is_harmless) reject(state);
    };
    progress_.progress_monitor = [](j_common_ptr state) {
      enforce(kJpegScanLimit, reinterpret_cast<j_decompress_ptr>(state)->input_scan_number,
              *static_cast<const std::string*>(state->client_data));
    };
    jpeg_create_decompress(&state_);
    state_.progress = &progress_;
  }
  ~Jpeg() { jpeg_destroy_decompress(&state_); }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;

  Raster read_header() {
    jpeg_mem_src(&state_, reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
    jpeg_read_header(&state_, TRUE);
    if (state_.out_color_space != JCS_GRAYSCALE && state_.out_color_space != JCS_RGB) {
      fail_unsupported(file_name_, "The JPEG is neither grey nor RGB, but CMYK or the like.",
                       "Save it as an RGB PNG.");
    }
    const Grid grid = pixel_grid(state_.image_height, state_.image_width, false);
    enforce(kPixelLimit, grid.voxel_count(), file_name_);
    return {.file_name = file_name_,
            .grid = grid,
            .colours = static_cast<std::size_t>(state_.num_components),
            .lossy = true};
  }

  std::vector<std::uint8_t> read_planes() {
    jpeg_start_decompress(&state_);
    const std::size_t width = state_.output_width;
    const std::size_t height = state_.output_height;
    const std::size_t channels = state_.output_components;
    std::vector<std::uint8_t> planes(width * height * channels);
    std::vector<std::uint8_t> row(width * channels);
    for (std::size_t y = 0; y < height; ++y) {
      JSAMPROW start = row.data();
      jpeg_read_scanlines(&state_, &start, 1);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        std::uint8_t* const out = &planes[(channel * height + y) * width];
        for (std::size_t x = 0; x < width; ++x) out[x] = start[x * channels + channel];
      }
    }
    return planes;
  }

 private:
  static bool is_before_pixels(j_common_ptr state) {
    return reinterpret_cast<j_decompress_ptr>(state)->input_scan_number == 0;
  }

  [[noreturn]] static void reject(j_common_ptr state) {
    const auto& file_name = *static_cast<const std::string*>(state->client_data);
    if (state->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (state->err->msg_code == JWRN_JPEG_EOF)
      fail_truncated(file_name, "The JPEG ends too early.");
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    fail({.code = "damaged-file",
          .file = file_name,
          .message = formatted("The JPEG cannot be decoded: {}.", std::string(message.data())),
          .remedy = "Copy the file again, or save it as PNG."});
  }

  std::string file_name_;
  std::string bytes_;
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  jpeg_decompress_struct state_{};
};

}  // namespace

Raster open_jpeg(const File& file) {
  const auto jpeg = std::make_shared<Jpeg>(file);
  Raster raster = jpeg->read_header();
  raster.read_pages = [jpeg](const PageVisitor& visit) { visit(jpeg->read_planes()); };
  return raster;
}

}  // namespace voxtally
