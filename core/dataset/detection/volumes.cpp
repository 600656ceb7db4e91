#include "dataset/detection/volumes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "dataset/case_files.hpp"
#include "dataset/detection/locations.hpp"
#include "io/images/align.hpp"
#include "io/images/images.hpp"
#include "tasks/detection/lesions.hpp"

namespace voxtally::detection {
namespace {

// A case is a folder where any file is named after a class.
CaseFiles index_volumes(const Source& source, const TaskContext& context) {
  const bool by_class =
      !source.single_file && std::ranges::any_of(source.files, [&](const File& file) {
        return context.spec.find_class(image_stem(file.path).value_or("")) != nullptr;
      });
  CaseFiles cases = index_case_files(source, image_stem, context.diagnostics,
                                     [by_class](const File&) { return by_class; });
  for (auto& [id, files] : cases) {
    std::erase_if(files, [&](const CaseFile& file) {
      return by_class && context.spec.find_class(file.part) == nullptr;
    });
  }
  return cases;
}

// The volumes of one side, each read as the task's classes in order.
struct Volumes {
  Source source;
  CaseFiles cases;
  const TaskContext& context;

  [[nodiscard]] std::size_t class_count() const {
    return std::max<std::size_t>(context.spec.classes.size(), 1);
  }

  [[nodiscard]] bool one_file_for_all(const std::string& id) const {
    return !cases.at(id).empty() && cases.at(id).front().part.empty();
  }

  [[nodiscard]] const File& file_of(const std::string& id, std::size_t index) const {
    if (one_file_for_all(id)) return cases.at(id).front().file;
    const ClassSpec& wanted = context.spec.classes[index];
    std::vector<const File*> found;
    for (const CaseFile& file : cases.at(id)) {
      if (context.spec.find_class(file.part) == &wanted) found.push_back(&file.file);
    }
    if (found.size() == 1) return *found[0];
    fail({.code = "class-files",
          .file = source.name,
          .place = "case " + id,
          .message = formatted("Class {} has {}.", wanted.name, counted(found.size(), "file")),
          .remedy = "Give one file for each class, even where it is empty."});
  }

  // Without a grid, the first file's is taken.
  [[nodiscard]] std::vector<Region> read_labels(const std::string& id,
                                                std::optional<Grid>& grid) const {
    std::vector<Region> regions;
    Mask mask;
    for (std::size_t index = 0; index < class_count(); ++index) {
      const File& file = file_of(id, index);
      if (index == 0 || !one_file_for_all(id)) {
        mask = read_mask(source, file, context.diagnostics);
        if (!grid) grid = mask.grid;
        mask = align(std::move(mask), *grid, file.name);
      }
      regions.push_back(one_file_for_all(id) ? labelled(mask, index, file) : foreground(mask));
    }
    return regions;
  }

  [[nodiscard]] std::vector<Candidates> read_candidates(const std::string& id,
                                                        const Grid& grid) const {
    std::vector<Candidates> classes;
    if (context.spec.options.word("prediction") == "labels") {
      std::optional<Grid> onto = grid;
      for (Region& region : read_labels(id, onto)) {
        std::vector<double> peaks(region.size(), 1);
        classes.push_back(find_candidates({grid, std::move(region), std::move(peaks)}));
      }
      return classes;
    }
    for (std::size_t index = 0; index < class_count(); ++index) {
      classes.push_back(find_candidates(read_confidences(id, index, grid)));
    }
    return classes;
  }

 private:
  [[nodiscard]] Region labelled(const Mask& mask, std::size_t index, const File& file) const {
    const std::vector<ClassSpec>& classes = context.spec.classes;
    if (!classes.empty() && !classes[index].labels.empty()) {
      return region_of(mask, classes[index].labels);
    }
    if (class_count() == 1) return foreground(mask);
    fail({.code = "class-files",
          .file = file.name,
          .message = formatted("One label map holds all classes, but {} has no labels.",
                               classes[index].name),
          .remedy = "Declare each class's labels, or give <case>/<class>.nii.gz."});
  }

  [[nodiscard]] ConfidenceMap read_confidences(const std::string& id, std::size_t index,
                                               const Grid& grid) const {
    const File& file = file_of(id, index);
    if (one_file_for_all(id) && class_count() > 1) {
      fail({.code = "class-files",
            .file = file.name,
            .message = formatted("One confidence map cannot hold {} classes.", class_count()),
            .remedy = "Give <case>/<class>.nii.gz, or have the task set prediction to labels."});
    }
    ConfidenceMap map = read_confidence_map(
        source, file, grid, context.spec.options.number("min_confidence"), context.diagnostics);
    if (voxel_count(map.region) > grid.voxel_count() / 2) {
      context.diagnostics.warn(
          {.code = "dense-confidence-map",
           .file = source.name,
           .message = "Candidates cover more than half of a scan, as in a raw probability map.",
           .remedy = "Set the voxels outside candidates to 0, or raise min_confidence."});
    }
    const bool has_labels =
        !context.spec.classes.empty() && !context.spec.classes[0].labels.empty();
    if (has_labels && one_file_for_all(id) && std::ranges::any_of(map.peaks, is_label)) {
      context.diagnostics.warn(
          {.code = "labels-as-confidences",
           .file = source.name,
           .message = "Whole numbers above 1 are read as confidences, not as labels.",
           .remedy =
               "Keep only the lesions in the map, or have the task set prediction to labels."});
    }
    return map;
  }

  static bool is_label(double value) { return value > 1 && value == std::floor(value); }
};

struct PredictedVolumes : CaseIndex {
  explicit PredictedVolumes(Volumes read) : volumes(std::move(read)) {}

  Volumes volumes;
};

class Scan : public ReferenceCase {
 public:
  Scan(std::string id, const Volumes& references, const Locations& locations)
      : id_(std::move(id)), spec_(references.context.spec) {
    std::vector<Region> regions = references.read_labels(id_, grid_);
    for (std::size_t index = 0; index < regions.size(); ++index) {
      const std::string name(spec_.classes.empty() ? kAllClasses : spec_.classes[index].name);
      classes_.push_back(find_lesions(name, *grid_, std::move(regions[index])));
    }
    locations.place(id_, *grid_, classes_);
  }

  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    const std::vector<Candidates> candidates = read(prediction);
    CaseRow row;
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      add_outcomes(row, spec_, *grid_, classes_[index], candidates[index]);
    }
    return row;
  }

  [[nodiscard]] CaseRow score_missing(MissingPolicy policy) const override {
    CaseRow row;
    for (const Lesions& lesions : classes_) {
      if (policy == MissingPolicy::kEmpty) {
        add_outcomes(row, spec_, *grid_, lesions, {});
      } else {
        add_worst_outcomes(row, spec_, *grid_, lesions);
      }
    }
    return row;
  }

  [[nodiscard]] CaseView view(const CaseIndex& prediction) const override {
    const std::vector<Candidates> candidates = read(prediction);
    CaseView view{.grid = *grid_};
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      view.overlays.push_back(overlay_of(spec_, classes_[index], candidates[index]));
    }
    return view;
  }

 private:
  [[nodiscard]] std::vector<Candidates> read(const CaseIndex& prediction) const {
    return static_cast<const PredictedVolumes&>(prediction).volumes.read_candidates(id_, *grid_);
  }

  std::string id_;
  const TaskSpec& spec_;
  std::optional<Grid> grid_;
  std::vector<Lesions> classes_;
};

Source label_maps_in(Source source) {
  std::erase_if(source.files, describes_locations);
  return source;
}

class VolumeReference : public Reference {
 public:
  VolumeReference(const Source& source, const TaskContext& context)
      : volumes_{source, index_volumes(label_maps_in(source), context), context},
        locations_(volumes_.source, context) {
    classes = context.spec.class_names();
    describe_side(*this, source, volumes_.cases);
    locations_.join(*this);
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    const TaskContext& context = volumes_.context;
    auto side = std::make_unique<PredictedVolumes>(
        Volumes{source, index_volumes(label_maps_in(source), context), context});
    adopt_only_case(side->volumes.cases, source, *this);
    describe_side(*side, source, side->volumes.cases);
    return side;
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    return std::make_unique<Scan>(case_id, volumes_, locations_);
  }

 private:
  Volumes volumes_;
  Locations locations_;
};

}  // namespace

std::unique_ptr<Reference> open_volumes(const Source& source, const TaskContext& context) {
  return std::make_unique<VolumeReference>(source, context);
}

std::vector<std::string> check_volumes(const Source& source, const TaskContext& context) {
  const Volumes volumes{source, index_volumes(label_maps_in(source), context), context};
  CaseIndex side;
  describe_side(side, source, volumes.cases);
  context.pool.for_each(side.case_ids.size(), [&](std::size_t index) {
    const std::string& id = side.case_ids[index];
    context.diagnostics.attempt([&] {
      const Grid grid = read_grid(source, volumes.file_of(id, 0), context.diagnostics);
      (void)volumes.read_candidates(id, grid);
    });
  });
  return side.case_ids;
}

}  // namespace voxtally::detection
