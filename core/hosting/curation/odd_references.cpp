#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "base/text.hpp"
#include "hosting/curation/findings.hpp"

namespace voxtally {
namespace {

using Spacing = std::array<double, 3>;

// Slice thickness differs tenfold between ordinary scans; the size of a pixel does not.
constexpr double kOddPixelRatio = 3;
constexpr double kThickSliceRatio = 1.5;
constexpr double kUsualShare = 0.8;

struct Sighting {
  std::string split{};
  std::string case_id{};
  /// Absent where the task has no masks.
  std::optional<Spacing> spacing_mm{};
  bool empty = false;
};

/// A reference that is viewed against itself shows its grid and its voxels, for any kind of task.
std::vector<Sighting> look_at(const OpenTask& open, const Split& split, Runtime& runtime) {
  const Reference& reference = *open.reference;
  std::unique_ptr<CaseIndex> itself;
  Diagnostics().attempt([&] { itself = reference.open_prediction(open.files.reference); });
  std::vector<Sighting> seen(reference.case_ids.size());
  runtime.pool.for_each(seen.size(), [&](std::size_t at) {
    seen[at] = {split.id, reference.case_ids[at]};
    std::unique_ptr<ReferenceCase> loaded;
    runtime.diagnostics.attempt([&] { loaded = reference.load(seen[at].case_id); });
    CaseView view;
    if (loaded && itself) Diagnostics().attempt([&] { view = loaded->view(*itself); });
    if (view.grid.voxel_count() == 1 || view.reference_picture) return;
    seen[at].spacing_mm = view.grid.spacing_mm;
    seen[at].empty = std::ranges::all_of(view.overlays, [](const ClassOverlay& overlay) {
      return overlay.hit.empty() && overlay.missed.empty();
    });
  });
  std::erase_if(seen, [](const Sighting& sighting) { return !sighting.spacing_mm; });
  return seen;
}

double pixel_mm(Spacing spacing) {
  std::ranges::sort(spacing);
  return spacing[1];
}

/// 3 where no axis is clearly the thickest.
std::size_t slice_axis(const Spacing& spacing) {
  const auto thickest = std::ranges::max_element(spacing);
  return *thickest > kThickSliceRatio * pixel_mm(spacing) ? thickest - spacing.begin() : 3;
}

class UsualSpacing {
 public:
  explicit UsualSpacing(std::span<const Sighting> seen) : cases_(static_cast<double>(seen.size())) {
    std::vector<double> pixels;
    for (const Sighting& sighting : seen) {
      pixels.push_back(pixel_mm(*sighting.spacing_mm));
      by_slice_axis_[slice_axis(*sighting.spacing_mm)] += 1;
      with_units_ += *sighting.spacing_mm == Spacing{1, 1, 1} ? 0 : 1;
    }
    std::ranges::sort(pixels);
    pixel_mm_ = pixels[pixels.size() / 2];
  }

  /// Empty where the spacing is like the others.
  [[nodiscard]] std::string oddity(const Spacing& spacing) const {
    if (spacing == Spacing{1, 1, 1} && with_units_ >= kUsualShare * cases_) {
      return "is what a lost header gives";
    }
    const double ratio = pixel_mm(spacing) / pixel_mm_;
    if (ratio > kOddPixelRatio || ratio < 1 / kOddPixelRatio) {
      return formatted("is far from the usual pixel of {:.3g} mm", pixel_mm_);
    }
    const std::size_t axis = slice_axis(spacing);
    const double thick = cases_ - by_slice_axis_[3];
    const double most = *std::max_element(by_slice_axis_.begin(), by_slice_axis_.end() - 1);
    if (axis != 3 && by_slice_axis_[axis] < most && most >= kUsualShare * thick) {
      return "has its thick slices on another axis than the rest";
    }
    return "";
  }

 private:
  double cases_;
  double pixel_mm_ = 1;
  double with_units_ = 0;
  std::array<double, 4> by_slice_axis_{};
};

}  // namespace

void report_odd_references(const Task& task, std::span<const OpenSplit> splits, Runtime& runtime) {
  std::vector<Sighting> seen;
  for (const auto& [split, tasks] : splits) {
    for (const auto& open : tasks) {
      if (&open->task == &task)
        std::ranges::move(look_at(*open, *split, runtime), std::back_inserter(seen));
    }
  }
  if (seen.empty()) return;
  const UsualSpacing usual(seen);
  std::vector<std::string> empty;
  for (const Sighting& sighting : seen) {
    if (sighting.empty) empty.push_back(sighting.case_id);
    const Spacing& spacing = *sighting.spacing_mm;
    const std::string oddity = usual.oddity(spacing);
    if (oddity.empty()) continue;
    runtime.diagnostics.warn({.code = "odd-spacing",
                              .place = formatted("split {}, task {}, case {}", sighting.split,
                                                 task.id, sighting.case_id),
                              .message = formatted("Its spacing of {:.3g}×{:.3g}×{:.3g} mm {}.",
                                                   spacing[0], spacing[1], spacing[2], oddity),
                              .remedy = "Compare the header with the scan's."});
  }
  if (empty.empty()) return;
  runtime.diagnostics.warn(
      {.code = "empty-reference",
       .place = "task " + task.id,
       .message = formatted("Nothing is marked in {}: {}.", counted(empty.size(), "case"),
                            list_some(empty, 50)),
       .remedy = "Check that these are true negatives."});
}

}  // namespace voxtally
