// Masks in image files: NIfTI, NRRD, MetaImage and PNG.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "dataset/segmentation/mask_layout.hpp"
#include "io/files/paths.hpp"
#include "io/images/align.hpp"
#include "io/images/images.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kProbedMasks = 8;

bool is_png(const File& file) { return has_extension(file.path, ".png"); }

class ImageMasks : public MaskSet {
 public:
  ImageMasks(const Source& source, const TaskContext& context, const MaskSet* reference)
      : source_(source),
        context_(context),
        files_(index_mask_files(source, context, reference)),
        class_map_(context.spec, reference != nullptr ? reference->named_classes : named_classes) {
    describe_side(*this, source, files_);
    name_classes();
    if (context.spec.classes.empty() && named_classes.empty()) find_binary_label();
    if (reference != nullptr && binary_label != 0) binary_as_ = reference->binary_label;
  }

  [[nodiscard]] Grid grid(const std::string& case_id) const override {
    const File& file = files_.at(case_id).front().file;
    return with_dimensions({.grid = read_grid(source_, file, context_.diagnostics)}, file).grid;
  }

  [[nodiscard]] ClassMasks read(const std::string& case_id, const Grid* onto) const override {
    const std::vector<CaseFile>& files = files_.at(case_id);
    if (files.front().part.empty()) return read_label_map(files.front().file, onto);

    ClassMasks masks{.grid = onto != nullptr ? *onto : grid(case_id), .file_a_class = true};
    std::vector<Region> regions(files.size());
    Diagnostics problems;
    context_.pool.for_each(files.size(), [&](std::size_t index) {
      if (class_map_.classes_named(files[index].part).empty()) return;
      problems.attempt([&] { regions[index] = read_class_file(files[index], masks.grid); });
    });
    problems.throw_if_errors();
    for (std::size_t index = 0; index < files.size(); ++index) {
      class_map_.add_named(masks, files[index].part, regions[index]);
    }
    return masks;
  }

 private:
  void name_classes() {
    std::set<std::string> names;
    for (const auto& [id, files] : files_) {
      for (const CaseFile& file : files) names.insert(file.part);
    }
    names.erase("");
    named_classes.assign(names.begin(), names.end());
    std::ranges::sort(named_classes, numbers_first);
  }

  // One tool saves a binary PNG with ones and another with white. One mask cannot show that a set
  // is binary, so several are asked.
  void find_binary_label() {
    std::set<Label> labels;
    std::size_t probed = 0;
    for (const auto& [id, files] : files_) {
      if (!is_png(files.front().file) || labels.size() > 1 || probed == kProbedMasks) break;
      Diagnostics reported_later;
      reported_later.attempt([&, &file = files.front().file] {
        const Mask mask = read_mask(source_, file, reported_later);
        for (const auto& [label, region] : mask.regions) labels.insert(label);
        probed += mask.regions.empty() ? 0 : 1;
      });
    }
    const Label only = labels.size() == 1 ? *labels.begin() : 0;
    if (only == 1 || only == 255 || only == 65535) binary_label = only;
  }

  [[nodiscard]] Mask with_dimensions(Mask mask, const File& file) const {
    const double declared = context_.spec.options.number("dimensions");
    if (declared == 3 && mask.grid.dimensions == 2) {
      fail({.code = "wrong-dimensions",
            .file = file.name,
            .message =
                formatted("The image is 2D ({}), and the task is 3D.", describe_shape(mask.grid)),
            .remedy = "Save the whole volume in one file."});
    }
    if (declared == 3 || mask.grid.dimensions == 2) return mask;
    if (declared != 2) {
      if (std::ranges::count(mask.grid.shape, 1) == 0) return mask;
      context_.diagnostics.warn(
          {.code = "single-slice",
           .file = name,
           .message = "Volumes of one slice are scored as 2D images.",
           .remedy = "Set the option dimensions to 2 to confirm this, or to 3 for thin volumes."});
    }
    return flatten(std::move(mask), file.name);
  }

  [[nodiscard]] Mask read_file(const File& file, const Grid* onto, bool as_colours) const {
    Mask mask = read_mask(source_, file, context_.diagnostics, as_colours);
    if (onto == nullptr) return with_dimensions(std::move(mask), file);
    if (onto->dimensions == 2) mask = with_dimensions(std::move(mask), file);
    return align(std::move(mask), *onto, file.name);
  }

  [[nodiscard]] Region read_class_file(const CaseFile& own, const Grid& onto) const {
    const Mask mask = read_file(own.file, &onto, false);
    if (mask.regions.size() < 2 || !context_.spec.classes.empty()) return foreground(mask);
    fail({.code = "unknown-class",
          .file = own.file.name,
          .message = formatted("The file was taken for the class '{}', but it holds {} labels.",
                               own.part, mask.regions.size()),
          .remedy = "Save a class as 0 and 1. Name a label map for its case, or segmentation."});
  }

  [[nodiscard]] ClassMasks read_label_map(const File& file, const Grid* onto) const {
    Mask mask = read_file(file, onto, false);
    if (binary_as_ != 0 && mask.regions.size() == 1 && mask.regions.contains(binary_label)) {
      mask.regions = {{binary_as_, mask.regions.at(binary_label)}};
    }
    if (is_png(file) && class_map_.has_colours()) {
      const std::uint64_t by_label = class_map_.explained_voxels(mask, false);
      if (by_label < mask.grid.voxel_count()) {
        Mask coloured = read_file(file, onto, true);
        if (class_map_.explained_voxels(coloured, true) > by_label) {
          return class_map_.from_label_map(std::move(coloured), true);
        }
      }
    }
    return class_map_.from_label_map(std::move(mask), false);
  }

  Source source_;
  const TaskContext& context_;
  CaseFiles files_;
  ClassMap class_map_;
  Label binary_as_ = 0;
};

}  // namespace

std::unique_ptr<MaskSet> open_image_masks(const Source& source, const TaskContext& context,
                                          const MaskSet* reference) {
  return std::make_unique<ImageMasks>(source, context, reference);
}

}  // namespace voxtally
