#include "io/images/dicom/segmentation.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/limits.hpp"
#include "io/images/dicom/frame_codecs.hpp"
#include "io/images/dicom/frame_lattice.hpp"
#include "io/images/stretches.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally::dicom {
namespace {

// Other character sets than UTF-8 and Latin-1 keep their bytes, written as \xNN.
std::string segment_name(std::string_view stored, std::string_view character_set) {
  const bool is_latin = character_set.empty() || character_set == "ISO_IR 100";
  if (!is_latin || valid_utf8_length(stored) == stored.size()) return printable(stored);
  std::string name;
  for (const unsigned char letter : stored) {
    if (letter >= 0x80) name += static_cast<char>(0xC0 | letter >> 6);
    name += static_cast<char>(letter >= 0x80 ? letter & 0xBF : letter);
  }
  return printable(name);
}

class SegmentReader {
 public:
  explicit SegmentReader(const File& file) : file_name_(file.name), file_(file) {
    check_type();
    Lattice lattice = frame_lattice(file_.data(), file_name_);
    mask.grid = lattice.grid;
    slices_ = std::move(lattice.slices);
    Diagnostics ignored;
    check_geometry(mask.grid, file_name_, ignored);
    read_names();
    identify_frames();
  }

  void read_pixels() {
    enforce(kFramePixelLimit, frame_pixels() * slices_.size(), file_name_);
    if (bits_ == 1) {
      read_bits();
    } else {
      read_labels();
    }
    // Frames come in any order.
    for (auto& [label, region] : mask.regions) {
      if (!std::ranges::is_sorted(region)) std::ranges::sort(region);
    }
  }

  Mask mask;

 private:
  [[nodiscard]] std::uint64_t frame_pixels() const {
    return std::uint64_t{mask.grid.shape[0]} * mask.grid.shape[1];
  }

  void check_type() {
    const Item& data = file_.data();
    const std::string_view type = data.text(Tag::kSegmentationType);
    if (type == "FRACTIONAL") {
      fail_unsupported(file_name_,
                       "It is a fractional DICOM-SEG, which holds probabilities or occupancies.",
                       "Threshold it, and save it as a binary or label map segmentation.");
    }
    if (data.values.contains(Tag::kSlideColumns)) {
      fail_unsupported(file_name_, "It is the tiled DICOM-SEG of a microscope slide.",
                       "Save the region to score as TIFF or PNG.");
    }
    bits_ = data.number(Tag::kBitsAllocated).value_or(0);
    if (type == "BINARY" ? bits_ != 1 : type != "LABELMAP" || (bits_ != 8 && bits_ != 16)) {
      fail_damaged(file_name_,
                   formatted("its type is {}, with {} bits a pixel", excerpt(type), bits_));
    }
    if (bits_ == 1 && file_.compression() != Compression::kNone) {
      fail_unsupported(file_name_, "Compressed frames of one bit a pixel are not read.",
                       "Save it as Explicit VR Little Endian, or as a label map.");
    }
  }

  void read_names() {
    const Item& data = file_.data();
    for (const Item& segment : data.items(Tag::kSegments)) {
      const auto number = segment.number(Tag::kSegmentNumber);
      const std::string name =
          segment_name(segment.text(Tag::kSegmentLabel), data.text(Tag::kCharacterSet));
      if (!number || !mask.names.emplace(*number, name).second) {
        fail_damaged(file_name_, "its segments do not each have their own number");
      }
    }
    // A label map describes its background as a segment.
    const auto padding = bits_ > 1 ? data.number(Tag::kPaddingValue) : std::nullopt;
    background_ = padding.value_or(0);
    const auto zero = mask.names.find(0);
    if (zero != mask.names.end() && padding != 0 &&
        to_lower(zero->second).find("background") == std::string::npos) {
      fail_unsupported(file_name_,
                       formatted("Its segment '{}' has the number 0, which stands for the "
                                 "background.",
                                 zero->second),
                       "Number the segments from 1.");
    }
    mask.names.erase(0);
    mask.names.erase(background_);
  }

  void identify_frames() {
    std::set<std::pair<Label, std::uint32_t>> seen;
    for (std::size_t frame = 0; frame < slices_.size(); ++frame) {
      const Item& own = frame_group(file_.data(), frame, Tag::kSegmentIdentification);
      const Label segment = bits_ > 1 ? 0 : own.number(Tag::kReferencedSegment).value_or(0);
      if (bits_ == 1 && !mask.names.contains(segment)) {
        fail_damaged(file_name_, formatted("frame {} belongs to none of its segments", frame + 1));
      }
      if (!seen.emplace(segment, slices_[frame]).second) {
        fail_unsupported(file_name_,
                         "Several frames of one segment lie in one place, as in a time series.",
                         "Save each time point as its own file.");
      }
      segments_.push_back(segment);
    }
  }

  void require_pixel_bytes(std::uint64_t expected) const {
    if (file_.pixel_bytes() == expected || file_.pixel_bytes() == expected + expected % 2) return;
    fail_damaged(file_name_, formatted("its frames take {} bytes, but it holds {}", expected,
                                       file_.pixel_bytes()));
  }

  void add(Label label, std::size_t frame, std::uint32_t begin, std::uint32_t end) {
    Region& region = mask.regions[label];
    RowCutter(mask.grid.shape[0]).cut(begin, end, [&](Run run) {
      run.row += slices_[frame] * mask.grid.shape[1];
      append_run(region, run);
      ++runs_;
    });
  }

  // The lowest bit of a byte comes first, and a frame may begin within a byte.
  void read_bits() {
    const std::uint64_t pixels = frame_pixels();
    const std::uint64_t packed = (pixels * slices_.size() + 7) / 8;
    // Some programs begin each frame with a new byte, against the standard.
    const bool is_padded = file_.pixel_bytes() > packed + packed % 2;
    const std::uint64_t stride = is_padded ? (pixels + 7) / 8 * 8 : pixels;
    require_pixel_bytes((stride * slices_.size() + 7) / 8);
    std::vector<std::uint8_t> bytes;
    for (std::size_t frame = 0; frame < slices_.size(); ++frame) {
      const auto first = static_cast<std::uint32_t>(frame * stride % 8);
      if (first > 0) bytes.front() = bytes.back();
      bytes.resize((first + pixels + 7) / 8);
      file_.read(std::span(bytes).subspan(first > 0 ? 1 : 0));
      const auto add_bits = [&](std::uint32_t begin, std::uint32_t end) {
        begin = std::max(begin, first);
        end = std::min<std::uint32_t>(end, first + pixels);
        if (begin < end) add(segments_[frame], frame, begin - first, end - first);
      };
      std::uint32_t done = 0;
      find_stretches(bytes, 1, 0, [&](std::span<const Stretch> stretches) {
        for (const auto [end, byte] : stretches) {
          const std::uint32_t begin = std::exchange(done, end);
          if (byte == 0xFF) add_bits(8 * begin, 8 * end);
          if (byte == 0xFF || byte == 0) continue;
          for (std::uint32_t bit = 8 * begin; bit < 8 * end; ++bit) {
            if ((byte >> bit % 8 & 1) != 0) add_bits(bit, bit + 1);
          }
        }
      });
      enforce(kRunLimit, runs_, file_name_);
    }
  }

  void read_labels() {
    const Compression compression = file_.compression();
    const std::size_t width = compression == Compression::kNone ? bits_ / 8 : 2;
    if (compression == Compression::kNone) {
      require_pixel_bytes(frame_pixels() * width * slices_.size());
    }
    std::vector<std::uint16_t> samples(frame_pixels());
    const std::span bytes(reinterpret_cast<std::uint8_t*>(samples.data()), samples.size() * width);
    for (std::size_t frame = 0; frame < slices_.size(); ++frame) {
      if (compression == Compression::kNone) {
        file_.read(bytes);
      } else if (compression == Compression::kRle) {
        decode_rle(file_.read_fragment(), bits_ / 8, samples, file_name_);
      } else {
        decode_jpeg_ls(file_.read_fragment(), mask.grid.shape[0], samples, file_name_);
      }
      std::uint32_t done = 0;
      find_stretches(bytes, width, 0, [&](std::span<const Stretch> stretches) {
        for (const auto [end, stored] : stretches) {
          const std::uint32_t begin = std::exchange(done, end);
          const auto label = static_cast<Label>(stored);
          if (label != 0 && label != background_) add(label, frame, begin, end);
        }
      });
      enforce(kRunLimit, runs_, file_name_);
    }
  }

  std::string file_name_;
  DicomFile file_;
  int bits_ = 0;
  Label background_ = 0;
  /// For each frame. In a label map every segment is 0.
  std::vector<std::uint32_t> slices_;
  std::vector<Label> segments_;
  std::uint64_t runs_ = 0;
};

}  // namespace

Mask read_outline(const File& file) { return SegmentReader(file).mask; }

Mask read_segments(const File& file) {
  SegmentReader reader(file);
  reader.read_pixels();
  return std::move(reader.mask);
}

}  // namespace voxtally::dicom
