#include "io/images/formats.hpp"

#include <algorithm>
#include <map>

#include "io/files/paths.hpp"
#include "io/images/dicom/dicom_file.hpp"
#include "io/images/volume.hpp"

namespace voxtally {
namespace {

using enum ImageFormat;

struct Extension {
  std::string_view ending;
  ImageFormat format;
};

constexpr Extension kExtensions[] = {
    {".nii.gz", kNifti},  {".nii", kNifti}, {".hdr.gz", kNifti}, {".hdr", kNifti},
    {".seg.nrrd", kNrrd}, {".nrrd", kNrrd}, {".nhdr", kNrrd},    {".mha", kMetaImage},
    {".mhd", kMetaImage}, {".png", kPng},   {".ome.tif", kTiff}, {".ome.tiff", kTiff},
    {".tif", kTiff},      {".tiff", kTiff}, {".npy", kNumpy},    {".npz", kNumpy},
    {".seg.dcm", kDicom}, {".dcm", kDicom}, {".jpg", kJpeg},     {".jpeg", kJpeg}};

const Extension* extension_of(std::string_view path) {
  const auto* const found = std::ranges::find_if(
      kExtensions, [&](const Extension& known) { return has_extension(path, known.ending); });
  return found == std::end(kExtensions) ? nullptr : found;
}

// Of two files with one name, the lower rank is the case: nnU-Net saves probabilities as .npz
// beside each mask, and data sets keep a photograph beside its PNG mask.
int rank_of(ImageFormat format) { return format <= kPng ? 0 : format == kJpeg ? 2 : 1; }

}  // namespace

std::optional<ImageFormat> image_format(std::string_view path) {
  const Extension* const extension = extension_of(path);
  if (extension == nullptr) return std::nullopt;
  return extension->format;
}

std::optional<std::string> image_stem(std::string_view path) {
  const std::string_view name = base_name(path);
  const Extension* const extension = extension_of(name);
  if (extension == nullptr) return std::nullopt;
  return std::string(name.substr(0, name.size() - extension->ending.size()));
}

bool may_hold_picture(std::string_view path) {
  const auto format = image_format(path);
  return format == kPng || format == kTiff || format == kNumpy || format == kJpeg;
}

bool is_other_dicom(const File& file) {
  if (image_format(file.path) != kDicom) return false;
  const auto object = dicom::stored_object(file);
  return object == dicom::Object::kContours || object == dicom::Object::kOther;
}

std::set<std::string> side_images(const Source& source, ImageUse use) {
  std::set<std::string> side;
  std::map<std::string_view, std::vector<std::pair<int, const File*>>> by_name;
  bool has_lossless = false;
  for (const File& file : source.files) {
    const Extension* const extension = extension_of(file.path);
    if (extension == nullptr || (use == ImageUse::kPictures && !may_hold_picture(file.path)))
      continue;
    if (is_other_dicom(file)) {
      side.insert(file.path);
      continue;
    }
    has_lossless = has_lossless || extension->format != kJpeg;
    by_name[std::string_view(file.path).substr(0, file.path.size() - extension->ending.size())]
        .emplace_back(rank_of(extension->format), &file);
  }
  const int worst = rank_of(kJpeg) - (use == ImageUse::kMasks && has_lossless ? 1 : 0);
  for (const auto& [name, files] : by_name) {
    const int best = std::min(std::ranges::min(files).first, worst);
    for (const auto& [rank, file] : files) {
      if (rank > best) side.insert(file->path);
    }
  }
  return side;
}

void refuse_unconverted(const Source& source) {
  std::optional<Problem> scan;
  for (const File& file : source.files) {
    if (has_extension(file.path,
                      {".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".m4v", ".wmv"})) {
      fail_unsupported(
          file.name, "Video is not read, since decoders differ in their pixels.",
          "Save its frames as PNG, a folder a video: ffmpeg -i NAME.mp4 NAME/%06d.png");
    }
    // Scanners name their files by number or by UID.
    const std::string_view name = base_name(file.path);
    const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
    const bool may_be_dicom = has_extension(name, {".dcm", ".dicom", ".ima"}) ||
                              ending.find_first_not_of(".0123456789") == ending.npos;
    if (!may_be_dicom) continue;
    const auto object = dicom::stored_object(file);
    if (object == dicom::Object::kContours) fail(dicom::not_a_segmentation(object, file.name));
    if (object == dicom::Object::kSegmentation && image_format(name) != kDicom) {
      fail_unsupported(file.name, "It is a DICOM-SEG, but is not named as one.",
                       "Name it for its case, with the extension .dcm.");
    }
    if (object == dicom::Object::kOther && !scan)
      scan = dicom::not_a_segmentation(object, file.name);
  }
  if (scan) fail(*scan);
}

}  // namespace voxtally
