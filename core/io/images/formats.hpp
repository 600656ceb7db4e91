// Which files are images, of which format, and which of them are cases.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "io/files/source.hpp"

namespace voxtally {

enum class ImageFormat : std::uint8_t {
  kNifti,
  kNrrd,
  kMetaImage,
  kPng,
  kTiff,
  kNumpy,
  kDicom,
  kJpeg
};

/// By the extension.
std::optional<ImageFormat> image_format(std::string_view path);

/// The file's name without folders and image extensions, or nothing if it is not an image's.
std::optional<std::string> image_stem(std::string_view path);

/// Whether `read_picture` takes files of this name.
bool may_hold_picture(std::string_view path);

/// Whether it is a .dcm that holds no segmentation. A damaged one is refused when it is read.
bool is_other_dicom(const File& file);

enum class ImageUse : std::uint8_t { kMasks, kPictures };

/// The paths of images that only accompany the cases: DICOM files that are no segmentations, an
/// array or a JPEG beside another image of its name, and JPEGs among masks of other formats.
std::set<std::string> side_images(const Source& source, ImageUse use);

/// For a source with no case. Throws an Error that says how to convert its RTSTRUCT, DICOM scan or
/// video, if it has one.
void refuse_unconverted(const Source& source);

}  // namespace voxtally
