#include "tasks/segmentation/mask_hints.hpp"

#include <algorithm>
#include <numeric>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/align.hpp"
#include "tasks/segmentation/mask_scores.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kProbedCases = 3;
constexpr double kLowDice = 0.7;
constexpr double kLostDice = 0.1;
/// A mistake explains a score if undoing it leaves at most this share of the shortfall.
constexpr double kShortfallLeft = 0.5;

/// Half of the classes are poor, or two are as good as lost, as swapped sides are.
bool looks_low(const CaseTable& table) {
  std::size_t scored = 0;
  std::size_t low = 0;
  std::size_t lost = 0;
  for (const Column& column : table.columns) {
    if (column.quantity != "dice") continue;
    const double mean = std::accumulate(column.numbers.begin(), column.numbers.end(), 0.0) /
                        static_cast<double>(column.numbers.size());
    ++scored;
    low += mean < kLowDice ? 1 : 0;
    lost += mean < kLostDice ? 1 : 0;
  }
  return scored > 0 && (2 * low >= scored || lost >= 2);
}

std::vector<std::string> probed_cases(const CaseTable& table, const Side& prediction) {
  std::vector<std::string> ids;
  for (std::size_t row = 0; row < table.case_ids.size() && ids.size() < kProbedCases; ++row) {
    const auto in_reference = [&](const Column& column) {
      return column.quantity == "missed" && !column.cell(row).empty();
    };
    if (std::ranges::any_of(table.columns, in_reference) &&
        std::ranges::binary_search(prediction.case_ids, table.case_ids[row])) {
      ids.push_back(table.case_ids[row]);
    }
  }
  return ids;
}

double mean_dice(const ClassMasks& reference, const ClassMasks& prediction) {
  double sum = 0;
  double count = 0;
  for (const auto& [name, region] : reference.classes) {
    if (region.empty()) continue;
    sum += dice_of(region, prediction.of(name));
    ++count;
  }
  return count > 0 ? sum / count : 1;
}

ClassMasks moved(const ClassMasks& masks, const AxisChange& change) {
  ClassMasks result;
  for (const auto& [name, region] : masks.classes) {
    if (region.empty()) continue;
    result.classes[name] = foreground(reorient({masks.grid, {{1, region}}}, change));
  }
  return result;
}

void add_axis_changes(const ClassMasks& masks, std::vector<Rereading>& readings) {
  const std::string remedy =
      "Save the prediction in the voxel order of its image, with that image's header.";
  const int axes = masks.grid.dimensions;
  for (int flips = 1; flips < 1 << axes; ++flips) {
    AxisChange change;
    std::vector<std::string> named;
    for (int axis = 0; axis < axes; ++axis) {
      change.flipped[axis] = (flips >> axis & 1) != 0;
      if (change.flipped[axis]) named.push_back(std::to_string(axis));
    }
    const std::string which = axes == 2 && flips < 3 ? "one axis" : "axis " + join(named, " and ");
    readings.push_back({"the prediction is flipped along " + which, remedy, moved(masks, change)});
  }
  for (int first = 0; first < axes; ++first) {
    for (int second = first + 1; second < axes; ++second) {
      if (masks.grid.shape[first] != masks.grid.shape[second]) continue;
      AxisChange change;
      std::swap(change.from[first], change.from[second]);
      readings.push_back(
          {text("axes {} and {} are transposed", first, second), remedy, moved(masks, change)});
    }
  }
}

/// Gives each reference class the predicted class that fits it best, and notes which that was.
Rereading relabelled(const ClassMasks& reference, const ClassMasks& prediction,
                     std::set<std::string>& swaps) {
  Rereading reading{"the labels are permuted or shifted",
                    "Number the classes as the reference does."};
  for (const auto& [name, region] : reference.classes) {
    if (region.empty()) continue;
    std::string best = name;
    double best_dice = std::max(dice_of(region, prediction.of(name)), kLostDice);
    for (const auto& [other, predicted] : prediction.classes) {
      const double dice = dice_of(region, predicted);
      if (dice <= best_dice) continue;
      best = other;
      best_dice = dice;
    }
    reading.masks.classes[name] = prediction.of(best);
    if (best != name) swaps.insert(text("{} for {}", best, name));
  }
  return reading;
}

struct Trial {
  std::string mistake;
  std::string remedy;
  double dice_sum = 0;
};

void record(const ClassMasks& reference, const std::vector<Rereading>& readings,
            std::vector<Trial>& trials) {
  for (const Rereading& reading : readings) {
    auto trial = std::ranges::find(trials, reading.mistake, &Trial::mistake);
    if (trial == trials.end()) trial = trials.insert(trial, {reading.mistake, reading.remedy});
    trial->dice_sum += mean_dice(reference, reading.masks);
  }
}

}  // namespace

void add_mask_hints(const MaskSet& reference, const MaskSet& prediction, const CaseTable& table,
                    Diagnostics& diagnostics) {
  const bool low = looks_low(table);
  // A wrong RLE base costs too little to look low, and RLE is cheap to read again.
  const bool encoded = !prediction.inputs.empty() && prediction.inputs.front().key == "table";
  if (!low && !encoded) return;

  std::vector<Trial> trials;
  std::set<std::string> swaps;
  double as_given = 0;
  double cases = 0;
  for (const std::string& id : probed_cases(table, prediction)) {
    Diagnostics already_reported;
    already_reported.attempt([&] {
      const ClassMasks truth = reference.read(id, nullptr);
      const ClassMasks predicted = prediction.read(id, &truth.grid);
      std::vector<Rereading> readings = prediction.reread(id, truth.grid);
      if (low) {
        readings.push_back(relabelled(truth, predicted, swaps));
        add_axis_changes(predicted, readings);
      }
      record(truth, readings, trials);
      as_given += mean_dice(truth, predicted);
      ++cases;
    });
  }
  if (trials.empty()) return;
  const Trial& best = *std::ranges::max_element(trials, {}, &Trial::dice_sum);
  if (best.dice_sum <= as_given || cases - best.dice_sum > kShortfallLeft * (cases - as_given))
    return;
  const std::vector<std::string> listed(swaps.begin(), swaps.end());
  const std::string detail =
      best.mistake.starts_with("the labels") ? text(" ({})", list_some(listed)) : "";
  diagnostics.hint(
      {.code = "likely-mistake",
       .file = prediction.name,
       .message = text("It looks as if {}{}: undoing that takes Dice from {:.3f} to {:.3f} on {}. "
                       "The scores are of the files as they are.",
                       best.mistake, detail, as_given / cases, best.dice_sum / cases,
                       counted(static_cast<std::size_t>(cases), "case")),
       .remedy = best.remedy});
}

}  // namespace voxtally
