// The references of a segmentation task, and how a prediction's masks meet them.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/case_files.hpp"
#include "dataset/segmentation/mask_hints.hpp"
#include "dataset/segmentation/rle_table.hpp"
#include "tasks/segmentation/mask_scores.hpp"

namespace voxtally {
namespace {

/// Below this, handing parts of a case to other threads costs more than it saves.
constexpr std::uint64_t kLeastSharedVoxels = 1 << 21;

void check_spec(const TaskSpec& spec) {
  const auto reject = [](std::string message, std::string remedy) {
    fail({.code = "bad-option", .message = std::move(message), .remedy = std::move(remedy)});
  };
  const std::vector<double>& shape = spec.options.numbers("shape");
  const auto is_whole = [](double number) { return std::trunc(number) == number; };
  if (!shape.empty() && (shape.size() != 2 || !std::ranges::all_of(shape, is_whole))) {
    reject("The shape is not two whole numbers.", "Give the height and width, such as 256x256.");
  }
  const double dimensions = spec.options.number("dimensions");
  if (dimensions == 1 || !is_whole(dimensions) || !is_whole(spec.options.number("rle_base"))) {
    reject("The option dimensions or rle_base has no meaning.", "Give 2 or 3, and 0 or 1.");
  }
  if (spec.options.flag("instances") && spec.classes.size() > 1) {
    reject("Instances are scored for one class.", "Make a task for each class.");
  }
  if (spec.classes.empty() &&
      (spec.missing == MissingPolicy::kWorst || spec.options.word("both_empty") == "best")) {
    reject("The policies 'worst' and 'best' score absent classes, and none are declared.",
           "List the classes in a benchmark.");
  }
}

std::unique_ptr<MaskSet> open_masks(const Source& source, const TaskContext& context,
                                    const MaskSet* reference) {
  const bool encoded = has_tables(source) && !has_images(source);
  return (encoded ? open_rle_masks : open_image_masks)(source, context, reference);
}

void remove_ignored(ClassMasks& masks, const Region& ignored) {
  if (ignored.empty()) return;
  for (auto& [name, region] : masks.classes) region = subtract(region, ignored);
  for (Region& instance : masks.instances) instance = subtract(instance, ignored);
  std::erase_if(masks.instances, [](const Region& instance) { return instance.empty(); });
}

class MaskCase : public ReferenceCase {
 public:
  MaskCase(const MaskSet& references, std::string id, const MaskRules& rules,
           const TaskContext& context)
      : references_(references),
        id_(std::move(id)),
        rules_(rules),
        context_(context),
        grid_(references.grid(id_)) {}

  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    const ClassMasks predicted = read_both(prediction);
    CaseRow row = score_masks(truth(), predicted, rules_, pool());
    warn_of_strays(prediction, predicted);
    row.tally("missing_class_file", warn_of_absent_files(prediction, predicted));
    return row;
  }

  [[nodiscard]] CaseRow score_missing(MissingPolicy policy) const override {
    if (policy == MissingPolicy::kWorst) return worst_mask_scores(truth(), rules_);
    return score_masks(truth(), {}, rules_, pool());
  }

  [[nodiscard]] CaseView view(const CaseIndex& prediction) const override {
    const ClassMasks predicted = read_both(prediction);
    std::set<std::string, decltype(&numbers_first)> names(numbers_first);
    for (const ClassMasks* side : {&truth(), &predicted}) {
      for (const auto& [name, region] : side->classes) {
        if (!region.empty()) names.insert(name);
      }
    }
    CaseView view{.grid = grid_};
    for (const std::string& name : names) {
      view.overlays.push_back(overlay(name, truth().of(name), predicted.of(name)));
    }
    return view;
  }

 private:
  [[nodiscard]] ThreadPool& pool() const {
    static ThreadPool this_thread(1);
    return grid_.voxel_count() < kLeastSharedVoxels ? this_thread : context_.pool;
  }

  // Decoded on first use, so that it can be decoded beside the first prediction.
  const ClassMasks& truth() const {
    if (!truth_) {
      ClassMasks masks = references_.read(id_, nullptr);
      remove_ignored(masks, masks.ignored);
      truth_ = std::move(masks);
    }
    return *truth_;
  }

  [[nodiscard]] ClassMasks read_both(const CaseIndex& prediction) const {
    ClassMasks predicted;
    Diagnostics problems;
    pool().for_each(2, [&](std::size_t side) {
      problems.attempt([&] {
        if (side == 0) truth();
        if (side == 1) predicted = static_cast<const MaskSet&>(prediction).read(id_, &grid_);
      });
    });
    problems.throw_if_errors();
    remove_ignored(predicted, truth().ignored);
    // As with a surplus case, a file that the references never have is not a false positive.
    if (predicted.file_a_class && truth().file_a_class && context_.spec.classes.empty()) {
      std::erase_if(predicted.classes, [&](const auto& entry) {
        if (std::ranges::count(references_.named_classes, entry.first) > 0) return false;
        return predicted.strays.insert(entry.first).second;
      });
    }
    return predicted;
  }

  [[nodiscard]] ClassOverlay overlay(const std::string& name, const Region& reference,
                                     const Region& predicted) const {
    ClassOverlay drawn{name, intersect(reference, predicted), subtract(predicted, reference),
                       subtract(reference, predicted)};
    if (reference.empty() || predicted.empty()) return drawn;
    const SurfaceScores surfaces =
        measure_surfaces(grid_, reference, predicted, rules_.convention, rules_.tolerance_mm(name));
    drawn.worst_voxel = surfaces.worst_voxel;
    drawn.worst_distance_mm = surfaces.hd_mm;
    return drawn;
  }

  void warn_of_strays(const CaseIndex& prediction, const ClassMasks& predicted) const {
    std::vector<std::string> strays;
    std::ranges::set_difference(predicted.strays, truth().strays, std::back_inserter(strays));
    if (strays.empty()) return;
    context_.diagnostics.warn(
        {.code = "unknown-class",
         .file = prediction.name,
         .message =
             formatted("Not a class of this task, and left unscored: {}.", list_some(strays)),
         .remedy = "Check that the classes are numbered and named as the task's are."});
  }

  [[nodiscard]] std::size_t warn_of_absent_files(const CaseIndex& prediction,
                                                 const ClassMasks& predicted) const {
    if (!predicted.file_a_class) return 0;
    std::vector<std::string> absent;
    for (const auto& [name, region] : truth().classes) {
      if (!region.empty() && !predicted.classes.contains(name)) absent.push_back(name);
    }
    if (absent.empty()) return 0;
    context_.diagnostics.warn(
        {.code = "missing-class-file",
         .file = prediction.name,
         .place = "case " + id_,
         .message =
             formatted("There is no file for {}, which counts as missed.", list_some(absent)),
         .remedy = "Add a file for each class."});
    return absent.size();
  }

  const MaskSet& references_;
  std::string id_;
  const MaskRules& rules_;
  const TaskContext& context_;
  Grid grid_;
  mutable std::optional<ClassMasks> truth_;
};

bool names_by_words(const MaskSet& masks) {
  return std::ranges::any_of(masks.named_classes,
                             [](const std::string& name) { return !parse_integer(name); });
}

class MaskReference : public Reference {
 public:
  MaskReference(const Source& source, const TaskContext& context)
      : context_(context), rules_(context.spec), masks_(open_masks(source, context, nullptr)) {
    CaseIndex::operator=(*masks_);
    classes = context.spec.class_names();
    if (classes.empty() && !rules_.instances) classes = masks_->named_classes;
    if (std::ranges::count(classes, kAllClasses) > 0) {
      fail({.code = "unknown-class",
            .file = name,
            .message = "A class is called 'all', which is the aggregate's name.",
            .remedy = "Rename it."});
    }
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    std::unique_ptr<MaskSet> predicted = open_masks(source, context_, masks_.get());
    if (context_.spec.classes.empty() && names_by_words(*masks_) != names_by_words(*predicted)) {
      fail({.code = "unknown-class",
            .file = source.name,
            .message = "One side names its classes and the other numbers them.",
            .remedy = "Lay both out alike, or give each class its labels in a benchmark."});
    }
    return predicted;
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    return std::make_unique<MaskCase>(*masks_, case_id, rules_, context_);
  }

  void diagnose(const CaseIndex& prediction, const CaseTable& table) const override {
    add_mask_hints(*masks_, static_cast<const MaskSet&>(prediction), table, context_.diagnostics,
                   context_.pool);
  }

 private:
  const TaskContext& context_;
  MaskRules rules_;
  std::unique_ptr<MaskSet> masks_;
};

std::unique_ptr<Reference> open_mask_reference(const Source& source, const TaskContext& context) {
  check_spec(context.spec);
  return std::make_unique<MaskReference>(source, context);
}

std::vector<std::string> check_masks(const Source& prediction, const TaskContext& context) {
  check_spec(context.spec);
  const std::unique_ptr<MaskSet> masks = open_masks(prediction, context, nullptr);
  context.pool.for_each(masks->case_ids.size(), [&](std::size_t index) {
    context.diagnostics.attempt([&] { return masks->read(masks->case_ids[index], nullptr); });
  });
  return masks->case_ids;
}

Fit segmentation_fits(const Source& reference, const Source& /*prediction*/) {
  if (has_images(reference)) return Fit::kPossible;
  bool encoded = false;
  Diagnostics reported_later;
  reported_later.attempt([&] {
    const CsvTable table(only_table(reference));
    const std::optional<std::size_t> column = find_rle_column(table);
    // A finding called "mask" is a column of zeros and ones.
    encoded = column && (table.row_count() == 0 || table.number(0, *column).value_or(-1) < 0 ||
                         table.number(0, *column) > 1);
  });
  return encoded ? Fit::kLikely : Fit::kNo;
}

std::string segmentation_layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  const bool encoded = !spec.options.numbers("shape").empty();
  std::string layout = encoded ? "image_id,class_id,encoded_pixels\n" : "";
  const std::vector<std::string> classes =
      spec.classes.empty() ? std::vector<std::string>{"1"} : spec.class_names();
  for (const std::string& id : case_ids) {
    if (!encoded) layout += id + (spec.options.number("dimensions") == 2 ? ".png\n" : ".nii.gz\n");
    for (std::size_t index = 0; encoded && index < classes.size(); ++index) {
      layout += formatted("{},{},\n", csv_text(id), csv_text(classes[index]));
    }
  }
  return layout;
}

}  // namespace

extern const KindReader kSegmentationReader{"segmentation", segmentation_fits, open_mask_reference,
                                            check_masks, segmentation_layout};

}  // namespace voxtally
