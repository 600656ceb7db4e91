// Masks in image files: NIfTI, NRRD, MetaImage and PNG.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/geometry.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "io/files/paths.hpp"
#include "io/images/align.hpp"
#include "io/images/images.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kProbedMasks = 8;

bool is_png(const File& file) { return has_extension(file.path, ".png"); }

class ImageMasks : public MaskSet {
 public:
  ImageMasks(const Source& source, const ReadContext& context, const MaskSet* reference)
      : source_(source),
        context_(context),
        class_map_(context.task, reference != nullptr ? reference->named_classes : named_classes) {
    set_files(source, index_mask_files(source, context, reference));
    segments = Segments(source, files, context, reference);
    name_classes();
    if (context.task.classes.empty() && named_classes.empty()) find_binary_label();
    if (reference != nullptr && binary_label != 0) binary_as_ = reference->binary_label;
  }

  [[nodiscard]] Grid grid(const std::string& case_id) const override {
    std::optional<Grid> joint;
    for (const auto& [part, file] : files.at(case_id)) {
      if (joint && joint->extent == Extent::kWhole) break;
      const Grid own =
          by_chosen_form(read_grid(source_, file, context_.diagnostics), context_.task);
      const Grid flat = with_dimensions({.grid = own}, file.name, name, context_).grid;
      joint = joint ? joint_grid(*joint, flat, file.name) : flat;
    }
    return *joint;
  }

  [[nodiscard]] ClassMasks read(const std::string& case_id, const Grid* onto) const override {
    const std::vector<CaseFile>& parts = files.at(case_id);
    if (parts.front().part.empty()) return read_label_map(parts.front().file, onto);

    ClassMasks masks{.grid = onto != nullptr ? *onto : grid(case_id), .from_class_files = true};
    std::vector<Region> regions(parts.size());
    read_each(context_.pool, parts.size(), [&](std::size_t index) {
      if (class_map_.classes_named(parts[index].part).empty()) return;
      regions[index] = read_class_file(parts[index], masks.grid);
    });
    for (std::size_t index = 0; index < parts.size(); ++index) {
      class_map_.add_named(masks, parts[index].part, regions[index]);
    }
    return masks;
  }

 private:
  void name_classes() {
    std::set<std::string> names(segments.class_names().begin(), segments.class_names().end());
    for (const auto& [id, parts] : files) {
      for (const CaseFile& file : parts) names.insert(file.part);
    }
    names.erase("");
    named_classes.assign(names.begin(), names.end());
    std::ranges::sort(named_classes, numbers_first);
  }

  // One tool saves a binary PNG with ones and another with white. One mask cannot show that a set
  // is binary, so several are read.
  void find_binary_label() {
    std::set<Label> labels;
    std::size_t probed = 0;
    for (const auto& [id, parts] : files) {
      if (!is_png(parts.front().file) || labels.size() > 1 || probed == kProbedMasks) break;
      Diagnostics reported_later;
      reported_later.attempt([&, &file = parts.front().file] {
        const Mask mask = read_mask(source_, file, reported_later);
        for (const auto& [label, region] : mask.regions) labels.insert(label);
        probed += mask.regions.empty() ? 0 : 1;
      });
    }
    const Label only = labels.size() == 1 ? *labels.begin() : 0;
    if (only == 1 || only == 255 || only == 65535) binary_label = only;
  }

  [[nodiscard]] Mask read_file(const File& file, const Grid* onto, bool as_colours) const {
    Mask mask = read_mask(source_, file, context_.diagnostics, as_colours);
    if (onto == nullptr) {
      mask.grid = by_chosen_form(mask.grid, context_.task);
      return with_dimensions(std::move(mask), file.name, name, context_);
    }
    if (onto->dimensions == 2) mask = with_dimensions(std::move(mask), file.name, name, context_);
    return align(std::move(mask), *onto, file.name);
  }

  [[nodiscard]] Region read_class_file(const CaseFile& own, const Grid& onto) const {
    const Mask mask = read_file(own.file, &onto, false);
    if (mask.regions.size() < 2 || !context_.task.classes.empty()) return foreground(mask);
    fail({.code = "unknown-class",
          .file = own.file.name,
          .message = formatted("The file was taken for the class '{}', but it holds {} labels.",
                               own.part, mask.regions.size()),
          .remedy = "Save a class as 0 and 1. Name a label map for its case, or segmentation."});
  }

  [[nodiscard]] ClassMasks read_label_map(const File& file, const Grid* onto) const {
    Mask mask = read_file(file, onto, false);
    if (segments.goes_by_name(mask)) return segments.by_name(std::move(mask), class_map_);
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
    return segments.name_labels(class_map_.from_label_map(std::move(mask), false));
  }

  Source source_;
  const ReadContext& context_;
  ClassMap class_map_;
  Label binary_as_ = 0;
};

}  // namespace

Mask with_dimensions(Mask mask, const std::string& file_name, const std::string& source_name,
                     const ReadContext& context) {
  const double declared = context.task.options.number("dimensions");
  if (declared == 3 && mask.grid.dimensions == 2) {
    fail({.code = "wrong-dimensions",
          .file = file_name,
          .message =
              formatted("The image is 2D ({}), and the task is 3D.", describe_shape(mask.grid)),
          .remedy = "Save the whole volume in one file."});
  }
  if (declared == 3 || mask.grid.dimensions == 2) return mask;
  if (declared != 2) {
    // A box of one slice may have been cropped from a volume.
    if (std::ranges::count(mask.grid.shape, 1) == 0 || mask.grid.extent != Extent::kWhole) {
      return mask;
    }
    context.diagnostics.note({.code = "single-slice",
                              .file = source_name,
                              .message = "Volumes of one slice are scored as 2D images."});
  }
  return flatten(std::move(mask), file_name);
}

std::unique_ptr<MaskSet> open_image_masks(const Source& source, const ReadContext& context,
                                          const MaskSet* reference) {
  return std::make_unique<ImageMasks>(source, context, reference);
}

}  // namespace voxtally
