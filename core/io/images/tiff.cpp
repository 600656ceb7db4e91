// TIFF and BigTIFF files through libtiff: one page, or a stack of pages that are alike.
#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "base/format.hpp"
#include "io/files/limits.hpp"
#include "io/images/array_axes.hpp"
#include "io/images/raster.hpp"
#include "io/images/tiff_description.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

struct TiffPage {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t samples = 1;
  std::uint16_t bits = 1;
  std::uint16_t format = SAMPLEFORMAT_UINT;
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  std::uint16_t planar = PLANARCONFIG_CONTIG;

  [[nodiscard]] std::size_t sample_bytes() const { return (bits + 7) / 8; }
  bool operator==(const TiffPage&) const = default;
};

class Tiff {
 public:
  explicit Tiff(const File& file) : file_name_(file.name) {
    enforce(kTiffLimit, file.size, file_name_);
    bytes_ = read_whole(file, kTiffLimit.most);
    if (!bytes_.starts_with("II") && !bytes_.starts_with("MM")) {
      fail_header(file_name_, "The file is not a TIFF.");
    }
    open();
    do {
      // Thumbnails and the lower levels of a pyramid are no slices.
      if ((field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) continue;
      const TiffPage page = describe_page();
      if (!pages_.empty() && page != page_) {
        fail_unsupported(file_name_, "The pages of the TIFF differ in size or type.",
                         "Save one image, or one stack of slices.");
      }
      page_ = page;
      pages_.push_back(TIFFCurrentDirOffset(handle_.get()));
      enforce(kAxisLimit, pages_.size(), file_name_);
    } while (TIFFLastDirectory(handle_.get()) == 0 && check(TIFFReadDirectory(handle_.get()) != 0));
    check(!pages_.empty() && TIFFSetSubDirectory(handle_.get(), pages_.front()) != 0);
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  Raster describe(bool planes_are_slices) {
    const char* const text = field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
    const std::string_view description = text == nullptr ? "" : text;
    require_one_stack(description, pages_.size(), file_name_);
    Raster raster{.file_name = file_name_,
                  .type = {.kind = page_.format == SAMPLEFORMAT_IEEEFP ? NumberKind::kFloat
                                   : page_.format == SAMPLEFORMAT_INT  ? NumberKind::kSigned
                                                                       : NumberKind::kUnsigned,
                           .width = page_.sample_bytes()},
                  .peak = (1 << std::min<int>(page_.bits, 16)) - 1,
                  .inverted = page_.photometric == PHOTOMETRIC_MINISWHITE};
    std::int64_t slices = std::ssize(pages_);
    if (planes_are_slices && slices == 1 && page_.planar == PLANARCONFIG_SEPARATE &&
        describes_array(description)) {
      slices = page_.samples;
    } else {
      describe_channels(raster);
    }
    const auto spacing_mm = imagej_spacing_mm(
        description, {field<float>(TIFFTAG_XRESOLUTION), field<float>(TIFFTAG_YRESOLUTION)});
    std::vector<std::int64_t> shape{page_.height, page_.width};
    if (slices > 1) shape.insert(shape.begin(), slices);
    raster.grid = array_grid(shape, false, file_name_);
    raster.grid.is_array = slices > 1 || spacing_mm;
    raster.grid.has_spacing = spacing_mm.has_value();
    for (int axis = 0; spacing_mm && axis < raster.grid.dimensions; ++axis) {
      (*raster.grid.affine)[axis][axis] = raster.grid.spacing_mm[axis] = (*spacing_mm)[axis];
    }
    return raster;
  }

  void read_pages(const PageVisitor& visit) {
    std::vector<std::uint8_t> planes(std::size_t{page_.width} * page_.height * page_.samples *
                                     page_.sample_bytes());
    for (const std::uint64_t offset : pages_) {
      check(TIFFSetSubDirectory(handle_.get(), offset) != 0);
      decoding_ = true;
      read_page(planes);
      decoding_ = false;
      visit(planes);
    }
  }

 private:
  static Tiff& self(void* handle) { return *static_cast<Tiff*>(handle); }

  void open() {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kTiffLimit.most);
    const auto record = [](TIFF*, void* tiff, const char*, const char* format, va_list values) {
      auto& error = self(tiff).error_;
      // A tag that is not understood is passed over, but no pixel may be.
      if (self(tiff).decoding_ && error[0] == 0) {
        std::vsnprintf(error.data(), error.size(), format, values);
      }
      return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), record, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), record, this);
    const auto read = [](void* tiff, void* out, tmsize_t count) -> tmsize_t {
      Tiff& own = self(tiff);
      if (own.position_ >= own.bytes_.size()) return 0;
      const std::size_t copied = own.bytes_.copy(static_cast<char*>(out), count, own.position_);
      own.position_ += copied;
      return static_cast<tmsize_t>(copied);
    };
    const auto seek = [](void* tiff, toff_t offset, int origin) -> toff_t {
      Tiff& own = self(tiff);
      if (origin != SEEK_CUR) own.position_ = origin == SEEK_END ? own.bytes_.size() : 0;
      return own.position_ += offset;
    };
    handle_.reset(TIFFClientOpenExt(
        "", "rmc", this, read, [](void*, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](void*) { return 0; }, [](void* tiff) -> toff_t { return self(tiff).bytes_.size(); },
        nullptr, nullptr, options.get()));
    check(handle_ != nullptr);
  }

  bool check(bool succeeded) const {
    if (succeeded && error_[0] == 0) return true;
    fail({.code = "damaged-file",
          .file = file_name_,
          .message = error_[0] == 0 ? "The TIFF is damaged or cut short."
                                    : formatted("The TIFF is damaged or cut short: {}.",
                                                printable(error_.data())),
          .remedy = "Save or copy the file again."});
  }

  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value value = {}) const {
    TIFFGetField(handle_.get(), tag, &value);
    return value;
  }

  void require(bool is_read, const std::string& what) const {
    if (is_read) return;
    fail_unsupported(file_name_, formatted("The TIFF has {}, which is not read.", what),
                     "Save it as PNG, or as a grey or RGB TIFF with LZW or deflate.");
  }

  [[nodiscard]] TiffPage describe_page() const {
    using Short = std::uint16_t;
    const TiffPage page{field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                        field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                        field<Short>(TIFFTAG_SAMPLESPERPIXEL, 1),
                        field<Short>(TIFFTAG_BITSPERSAMPLE, 1),
                        field<Short>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                        field<Short>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                        field<Short>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG)};
    constexpr Short kLossless[] = {
        COMPRESSION_NONE, COMPRESSION_CCITTRLE,      COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4,
        COMPRESSION_LZW,  COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,   COMPRESSION_PACKBITS};
    const Short compression = field<Short>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    const TIFFCodec* const codec = TIFFFindCODEC(compression);
    require(std::ranges::count(kLossless, compression) > 0,
            formatted("the compression {}",
                      codec != nullptr ? std::string(codec->name) : std::to_string(compression)));
    require(page.photometric <= PHOTOMETRIC_PALETTE, "a colour space such as CMYK or YCbCr");
    const int least_bits = page.format == SAMPLEFORMAT_IEEEFP ? 16
                           : page.format == SAMPLEFORMAT_INT  ? 8
                                                              : 1;
    require(page.format <= SAMPLEFORMAT_IEEEFP && std::has_single_bit(page.bits) &&
                page.bits >= least_bits && page.bits <= 64,
            formatted("samples of {} bits in format {}", page.bits, page.format));
    // Some readers turn such a picture and others do not.
    require(field<Short>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) == ORIENTATION_TOPLEFT,
            "an orientation tag that turns or mirrors it");
    require(field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) == 1, "several slices in one page");
    check_size(page, page.width, page.height);
    return page;
  }

  void check_size(const TiffPage& page, std::uint32_t width, std::uint32_t height) const {
    check(width > 0 && height > 0);
    const std::uint64_t pixels = std::uint64_t{width} * height;
    enforce(kPixelLimit, pixels, file_name_);
    enforce(kPageLimit, pixels * page.samples * page.sample_bytes(), file_name_);
  }

  void describe_channels(Raster& raster) const {
    raster.colours = page_.photometric == PHOTOMETRIC_RGB ? 3 : 1;
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(handle_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    raster.has_alpha = page_.samples == raster.colours + 1 &&
                       (raster.colours == 3 || (extras == 1 && *kinds != EXTRASAMPLE_UNSPECIFIED));
    if (page_.samples != raster.colours && !raster.has_alpha) {
      fail_channels(file_name_, formatted("{} channels", page_.samples));
    }
    std::array<const std::uint16_t*, 3> map{};
    if (page_.photometric != PHOTOMETRIC_PALETTE) return;
    check(page_.bits <= 16 && raster.type.kind == NumberKind::kUnsigned &&
          TIFFGetField(handle_.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0);
    // Entries have 16 bits, but some programs write 8.
    const bool is_wide = std::ranges::any_of(map, [&](const std::uint16_t* entries) {
      return *std::max_element(entries, entries + raster.peak + 1) > 255;
    });
    raster.palette.resize(raster.peak + 1);
    for (std::size_t index = 0; index < raster.palette.size(); ++index) {
      for (const std::uint16_t* entries : map) {
        raster.palette[index] = raster.palette[index] << 8 | entries[index] >> (is_wide ? 8 : 0);
      }
    }
  }

  // A strip is read as a tile that is as wide as the page.
  void read_page(std::span<std::uint8_t> planes) {
    TIFF* const tiff = handle_.get();
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const std::uint32_t width = is_tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page_.width;
    const std::uint32_t height =
        is_tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min(field(TIFFTAG_ROWSPERSTRIP, page_.height), page_.height);
    check_size(page_, width, height);
    const std::size_t together = page_.planar == PLANARCONFIG_SEPARATE ? 1 : page_.samples;
    const std::size_t row_bytes = (std::uint64_t{width} * together * page_.bits + 7) / 8;
    std::vector<std::uint8_t> tile(row_bytes * height);
    for (std::size_t first = 0; first < page_.samples; first += together) {
      for (std::uint32_t top = 0; top < page_.height; top += height) {
        const std::size_t rows = std::min(height, page_.height - top);
        for (std::uint32_t left = 0; left < page_.width; left += width) {
          const auto size = static_cast<tmsize_t>(is_tiled ? tile.size() : rows * row_bytes);
          check(size == (is_tiled
                             ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, first),
                                                   tile.data(), size)
                             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, first),
                                                    tile.data(), size)));
          for (std::size_t at = 0; at < rows * together; ++at) {
            const std::size_t row = at / together;
            const std::size_t line = (first + at % together) * page_.height + top + row;
            unpack(&tile[row * row_bytes], at % together, together,
                   std::min(width, page_.width - left),
                   &planes[(line * page_.width + left) * page_.sample_bytes()]);
          }
        }
      }
    }
  }

  // Copies `count` samples of a row, taking every `step`th from `first` on.
  void unpack(const std::uint8_t* row, std::size_t first, std::size_t step, std::size_t count,
              std::uint8_t* out) const {
    const std::size_t bits = page_.bits;
    const std::size_t width = page_.sample_bytes();
    if (step == 1 && bits >= 8) {
      std::memcpy(out, row, count * width);
      return;
    }
    for (std::size_t x = 0, at = first; x < count; ++x, at += step) {
      if (bits > 8) {
        std::memcpy(out + x * width, row + at * width, width);
      } else {
        out[x] = row[at * bits / 8] >> (8 - bits - at * bits % 8) & ((1 << bits) - 1);
      }
    }
  }

  std::string file_name_;
  std::string bytes_;
  std::uint64_t position_ = 0;
  bool decoding_ = false;
  std::array<char, 200> error_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
  TiffPage page_;
  /// Where the directory of each page lies.
  std::vector<std::uint64_t> pages_;
};

}  // namespace

Raster open_tiff(const File& file, bool planes_are_slices) {
  const auto tiff = std::make_shared<Tiff>(file);
  Raster raster = tiff->describe(planes_are_slices);
  raster.read_pages = [tiff](const PageVisitor& visit) { tiff->read_pages(visit); };
  Diagnostics ignored;
  check_geometry(raster.grid, file.name, ignored);
  return raster;
}

}  // namespace voxtally
