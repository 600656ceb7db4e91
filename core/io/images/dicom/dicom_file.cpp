#include "io/images/dicom/dicom_file.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/compression/inflate.hpp"
#include "io/files/limits.hpp"
#include "io/images/volume.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally::dicom {
namespace {

constexpr std::uint32_t kUndefinedLength = 0xFFFF'FFFF;
constexpr std::uint32_t kItem = 0xFFFE'E000;
constexpr std::uint32_t kItemEnd = 0xFFFE'E00D;
constexpr std::uint32_t kSequenceEnd = 0xFFFE'E0DD;
constexpr std::uint32_t kPixelData = 0x7FE0'0010;

constexpr Tag kSequences[] = {
    Tag::kPlanePosition, Tag::kPlaneOrientation,      Tag::kPixelMeasures, Tag::kSegments,
    Tag::kSharedGroups,  Tag::kSegmentIdentification, Tag::kFrameGroups};
constexpr Tag kValues[] = {Tag::kCharacterSet,
                           Tag::kSliceThickness,
                           Tag::kSpacingBetweenSlices,
                           Tag::kPosition,
                           Tag::kOrientation,
                           Tag::kFrameCount,
                           Tag::kRows,
                           Tag::kColumns,
                           Tag::kPixelSpacing,
                           Tag::kBitsAllocated,
                           Tag::kPaddingValue,
                           Tag::kSlideColumns,
                           Tag::kSegmentNumber,
                           Tag::kSegmentLabel,
                           Tag::kSegmentationType,
                           Tag::kReferencedSegment};

// These types of value have two spare bytes and then a length of four.
bool has_long_length(std::string_view type) {
  constexpr std::string_view kTypes[] = {"OB", "OD", "OF", "OL", "OV", "OW", "SQ",
                                         "SV", "UC", "UN", "UR", "UT", "UV"};
  return std::ranges::count(kTypes, type) > 0;
}

// Deflate with no header and no checksum.
class DeflatedData final : public ByteStream {
 public:
  DeflatedData(const File& file, std::uint64_t offset) : input_(file, offset), inflater_(input_) {
    inflater_.start();
  }

 private:
  Piece next() override { return inflater_.next(); }

  BitInput input_;
  Inflater inflater_;
};

struct FileMeta {
  Item item{};
  std::uint64_t end = 0;
};

// The elements of group 2, which follow a preamble and are never compressed.
FileMeta read_meta(const File& file) {
  constexpr std::size_t kPreambleBytes = 128;
  std::string start(4096, '\0');
  start.resize(file.open()->read(0, {reinterpret_cast<std::uint8_t*>(start.data()), start.size()}));
  if (start.size() < kPreambleBytes || start.substr(kPreambleBytes, 4) != "DICM") return {};
  FileMeta meta{.end = kPreambleBytes + 4};
  while (meta.end + 12 <= start.size() && load<std::uint16_t>(&start[meta.end]) == 2) {
    const char* const element = &start[meta.end];
    const bool is_long = has_long_length({element + 4, 2});
    const std::uint32_t length =
        is_long ? load<std::uint32_t>(element + 8) : load<std::uint16_t>(element + 6);
    meta.end += is_long ? 12 : 8;
    meta.item.values[Tag{0x0002'0000U | load<std::uint16_t>(element + 2)}] =
        start.substr(meta.end, length);
    meta.end += length;
  }
  return meta;
}

Object object_of(const FileMeta& meta) {
  const std::string_view kind = meta.item.text(Tag::kStorageClass);
  if (kind == "1.2.840.10008.5.1.4.1.1.66.4" || kind == "1.2.840.10008.5.1.4.1.1.66.7") {
    return Object::kSegmentation;
  }
  if (kind == "1.2.840.10008.5.1.4.1.1.481.3") return Object::kContours;
  return meta.item.text(Tag::kTransferSyntax).empty() ? Object::kUnknown : Object::kOther;
}

}  // namespace

std::string_view Item::text(Tag tag) const {
  const auto found = values.find(tag);
  if (found == values.end()) return {};
  const std::string_view value = found->second;
  return trim(value.substr(0, value.find('\0')));
}

std::optional<std::uint16_t> Item::number(Tag tag) const {
  const auto found = values.find(tag);
  if (found == values.end() || found->second.size() != 2) return std::nullopt;
  return load<std::uint16_t>(found->second.data());
}

std::vector<double> Item::reals(Tag tag) const {
  std::vector<double> numbers;
  for (std::string_view part : split(text(tag), '\\')) {
    part = trim(part);
    const auto number = parse_real(part.substr(part.starts_with('+') ? 1 : 0));
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::span<const Item> Item::items(Tag tag) const {
  const auto found = sequences.find(tag);
  return found == sequences.end() ? std::span<const Item>() : found->second;
}

Object stored_object(const File& file) { return object_of(read_meta(file)); }

Problem not_a_segmentation(Object object, const std::string& file_name) {
  Problem problem{.code = "unsupported-image", .file = file_name};
  if (object == Object::kContours) {
    problem.message = "It is an RTSTRUCT, whose contours have no voxels without their scan.";
    problem.remedy =
        "Convert it and its scan to NIfTI masks, as with dcmrtstruct2nii or plastimatch convert.";
  } else if (object == Object::kOther) {
    problem.message = "It is a DICOM scan or other object, not a DICOM-SEG.";
    problem.remedy = "Convert a series to NIfTI, as with dcm2niix, and a single picture to PNG.";
  } else {
    problem.message = "It lacks the header of a DICOM file.";
    problem.remedy = "Export it again as a DICOM-SEG file, or convert it to NIfTI.";
  }
  return problem;
}

DicomFile::DicomFile(const File& file) : file_name_(file.name), file_size_(file.size) {
  const FileMeta meta = read_meta(file);
  if (object_of(meta) != Object::kSegmentation)
    fail(not_a_segmentation(object_of(meta), file_name_));
  const std::string_view syntax = meta.item.text(Tag::kTransferSyntax);
  const bool is_implicit = syntax == "1.2.840.10008.1.2";
  const bool is_deflated = syntax == "1.2.840.10008.1.2.1.99";
  if (syntax == "1.2.840.10008.1.2.5") {
    compression_ = Compression::kRle;
  } else if (syntax == "1.2.840.10008.1.2.4.80") {
    compression_ = Compression::kJpegLs;
  } else if (!is_implicit && !is_deflated && syntax != "1.2.840.10008.1.2.1") {
    fail_unsupported(file_name_,
                     formatted("Its transfer syntax {}{} is not read.", excerpt(syntax),
                               syntax.starts_with("1.2.840.10008.1.2.4.9") ? " (JPEG 2000)" : ""),
                     "Save it as Explicit VR Little Endian, the default of highdicom and dcmqi.");
  }
  stream_ =
      is_deflated ? std::make_unique<DeflatedData>(file, meta.end) : plain_stream(file, meta.end);
  Element element = read_element(!is_implicit);
  for (; element.tag != kPixelData; element = read_element(!is_implicit)) {
    read_value(element, data_, 0);
  }
  pixel_length_ = element.length;
  if ((pixel_length_ == kUndefinedLength) != (compression_ != Compression::kNone)) {
    fail_damaged(file_name_, "its pixels are not stored as its transfer syntax says");
  }
  // The first fragment is a table of offsets.
  if (compression_ != Compression::kNone) read_fragment();
}

std::uint32_t DicomFile::pixel_bytes() const { return pixel_length_; }

void DicomFile::read(std::span<std::uint8_t> bytes) {
  if (stream_->read(bytes) < bytes.size()) fail_truncated(file_name_, "The file ends too early.");
  position_ += bytes.size();
}

std::vector<std::uint8_t> DicomFile::read_fragment() {
  const Element element = read_element(false);
  if (element.tag != kItem) fail_damaged(file_name_, "it has fewer frames than it counts");
  if (element.length > file_size_) fail_truncated(file_name_, "The file ends too early.");
  enforce(kPictureFileLimit, element.length, file_name_);
  std::vector<std::uint8_t> bytes(element.length);
  read(bytes);
  return bytes;
}

template <class Value>
Value DicomFile::take() {
  std::array<std::uint8_t, sizeof(Value)> bytes{};
  read(bytes);
  return load<Value>(bytes.data());
}

void DicomFile::skip(std::uint32_t count) {
  enforce(kDicomHeaderLimit, position_ + count, file_name_);
  if (stream_->skip(count) < count) fail_truncated(file_name_, "The file ends too early.");
  position_ += count;
}

DicomFile::Element DicomFile::read_element(bool is_explicit) {
  Element element{.tag = std::rotl(take<std::uint32_t>(), 16)};
  if (pixel_length_ == 0) enforce(kDicomHeaderLimit, position_, file_name_);
  if (element.tag == 0) fail_damaged(file_name_, "it has zeros in place of an element");
  if (!is_explicit || element.tag >> 16 == kItem >> 16) {
    element.length = take<std::uint32_t>();
    return element;
  }
  const auto letters = take<std::array<char, 2>>();
  const std::string_view type(letters.data(), 2);
  element.length = take<std::uint16_t>();
  if (has_long_length(type)) element.length = take<std::uint32_t>();
  // A sequence of unknown type holds implicit elements (PS3.5, 6.2.2).
  element.is_explicit = type != "UN";
  return element;
}

void DicomFile::read_value(const Element& element, Item& item, int depth) {
  constexpr std::uint32_t kLongestValue = 1024;
  const Tag tag{element.tag};
  const bool is_kept = std::ranges::count(kSequences, tag) > 0;
  if (!is_kept && element.length != kUndefinedLength) {
    if (std::ranges::count(kValues, tag) == 0) return skip(element.length);
    if (element.length > kLongestValue) fail_damaged(file_name_, "a value is too long");
    std::string& value = item.values[tag];
    value.resize(element.length);
    return read({reinterpret_cast<std::uint8_t*>(value.data()), value.size()});
  }
  enforce(kDicomDepthLimit, depth, file_name_);
  const std::uint64_t end = position_ + element.length;
  while (element.length == kUndefinedLength || position_ < end) {
    const Element start = read_element(false);
    if (start.tag == kSequenceEnd) return;
    if (start.tag != kItem) fail_damaged(file_name_, "a sequence holds something other than items");
    enforce(kDicomItemLimit, ++item_count_, file_name_);
    Item inner = read_item(start.length, element.is_explicit, depth + 1);
    if (is_kept) item.sequences[tag].push_back(std::move(inner));
  }
}

Item DicomFile::read_item(std::uint32_t length, bool is_explicit, int depth) {
  Item item;
  const std::uint64_t end = position_ + length;
  while (length == kUndefinedLength || position_ < end) {
    const Element element = read_element(is_explicit);
    if (element.tag == kItemEnd) break;
    read_value(element, item, depth);
  }
  return item;
}

void fail_damaged(const std::string& file_name, std::string_view what) {
  fail({.code = "damaged-file",
        .file = file_name,
        .message = formatted("The DICOM-SEG is damaged: {}.", what),
        .remedy = "Export or copy the file again."});
}

}  // namespace voxtally::dicom
