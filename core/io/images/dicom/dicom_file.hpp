// The data elements of a DICOM file (PS3.5 and PS3.10), as far as a segmentation needs them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "io/files/byte_stream.hpp"

namespace voxtally::dicom {

/// The elements that are kept. Each is its group and then its element number.
enum class Tag : std::uint32_t {
  kStorageClass = 0x0002'0002,
  kTransferSyntax = 0x0002'0010,
  kCharacterSet = 0x0008'0005,
  kSliceThickness = 0x0018'0050,
  kSpacingBetweenSlices = 0x0018'0088,
  kPosition = 0x0020'0032,
  kOrientation = 0x0020'0037,
  kPlanePosition = 0x0020'9113,
  kPlaneOrientation = 0x0020'9116,
  kFrameCount = 0x0028'0008,
  kRows = 0x0028'0010,
  kColumns = 0x0028'0011,
  kPixelSpacing = 0x0028'0030,
  kBitsAllocated = 0x0028'0100,
  kPaddingValue = 0x0028'0120,
  kPixelMeasures = 0x0028'9110,
  kSlideColumns = 0x0048'0006,
  kSegmentationType = 0x0062'0001,
  kSegments = 0x0062'0002,
  kSegmentNumber = 0x0062'0004,
  kSegmentLabel = 0x0062'0005,
  kSegmentIdentification = 0x0062'000A,
  kReferencedSegment = 0x0062'000B,
  kSharedGroups = 0x5200'9229,
  kFrameGroups = 0x5200'9230,
};

/// The data set, or an item of a sequence. What is absent reads as empty.
struct Item {
  std::map<Tag, std::string> values;
  std::map<Tag, std::vector<Item>> sequences;

  [[nodiscard]] std::string_view text(Tag tag) const;
  /// Of an unsigned short.
  [[nodiscard]] std::optional<std::uint16_t> number(Tag tag) const;
  /// Of a decimal or integer string. Empty unless all are finite numbers.
  [[nodiscard]] std::vector<double> reals(Tag tag) const;
  [[nodiscard]] std::span<const Item> items(Tag tag) const;
};

enum class Compression : std::uint8_t { kNone, kRle, kJpegLs };

enum class Object : std::uint8_t { kSegmentation, kContours, kOther, kUnknown };

/// From the file's first bytes. Unknown where they are not DICOM's.
Object stored_object(const File& file);

/// Says how to convert the object.
Problem not_a_segmentation(Object object, const std::string& file_name);

/// Reads a segmentation up to its pixels. Throws an Error on any other file.
class DicomFile {
 public:
  explicit DicomFile(const File& file);

  [[nodiscard]] const Item& data() const { return data_; }
  [[nodiscard]] Compression compression() const { return compression_; }

  /// The length of pixels that are not compressed.
  [[nodiscard]] std::uint32_t pixel_bytes() const;
  /// The next bytes of such pixels.
  void read(std::span<std::uint8_t> bytes);
  /// The next compressed frame.
  std::vector<std::uint8_t> read_fragment();

 private:
  struct Element {
    std::uint32_t tag = 0;
    std::uint32_t length = 0;
    /// Whether the items inside it state the types of their elements.
    bool is_explicit = false;
  };

  template <class Value>
  Value take();
  void skip(std::uint32_t count);
  Element read_element(bool is_explicit);
  void read_value(const Element& element, Item& item, int depth);
  Item read_item(std::uint32_t length, bool is_explicit, int depth);

  std::string file_name_;
  std::uint64_t file_size_;
  std::unique_ptr<ByteStream> stream_;
  std::uint64_t position_ = 0;
  std::uint64_t item_count_ = 0;
  Compression compression_ = Compression::kNone;
  std::uint32_t pixel_length_ = 0;
  Item data_;
};

[[noreturn]] void fail_damaged(const std::string& file_name, std::string_view what);

}  // namespace voxtally::dicom
