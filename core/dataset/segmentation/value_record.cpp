#include "dataset/segmentation/value_record.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kReferenceValues = "reference_values";
constexpr std::string_view kPredictedValues = "predicted_values";
/// (reference label, predicted label)
constexpr std::string_view kStandIns = "stand_ins";
enum ValueField : std::uint8_t { kValue, kThin, kSurrounds, kAlone, kOfClassFile, kValueFields };

/// Below this, images have no inside to tell from their border.
constexpr std::uint32_t kLeastSide = 8;
/// Masks with no value from here up hold no grey levels, so their shapes are not looked at.
constexpr Label kLeastWhite = 128;
constexpr double kBorderShare = 0.75;
constexpr double kMissedDice = 0.1;
constexpr double kStandInDice = 0.5;
/// The search for stand-ins meets each missed class with each predicted one.
constexpr std::size_t kMostClassPairs = 40000;

bool is_thin(const Region& region) {
  const auto covering = [&](std::uint32_t row, std::uint32_t at) {
    const auto after = std::ranges::upper_bound(region, Run{row, at, UINT32_MAX});
    return after != region.begin() && after[-1].row == row && after[-1].end > at;
  };
  return std::ranges::none_of(region, [&](const Run& run) {
    const std::uint32_t middle = run.begin + (run.end - run.begin) / 2;
    return run.end - run.begin >= 3 && run.row > 0 && covering(run.row - 1, middle) &&
           covering(run.row + 1, middle);
  });
}

// The border is that of each slice.
bool surrounds(const Region& region, const Grid& grid) {
  const auto [width, height, slices] = grid.shape;
  if (std::min(width, height) < kLeastSide || grid.extent != Extent::kWhole) return false;
  // It needs runs in half of the rows at least.
  if (2 * region.size() < std::size_t{height} * slices) return false;
  double on_border = 0;
  for (const Run& run : region) {
    const std::uint32_t line = run.row % height;
    on_border += line == 0 || line + 1 == height
                     ? run.end - run.begin
                     : (run.begin == 0 ? 1U : 0U) + (run.end == width ? 1U : 0U);
  }
  return on_border >= kBorderShare * 2 * (width + height - 2) * slices;
}

void record_side(CaseRow& row, std::string_view quantity, const ClassMasks& masks) {
  const auto flag = [](bool is_set) { return is_set ? 1.0 : 0.0; };
  for (const ValueSeen& seen : masks.values) {
    row.add(kAllClasses, quantity,
            {static_cast<double>(seen.value), flag(seen.thin), flag(seen.surrounds),
             flag(seen.alone), flag(masks.from_class_files)});
  }
}

// Most classes are found, which their middle run shows at no cost.
bool is_missed(const Region& truth, const Region& predicted) {
  const Run& middle = truth[truth.size() / 2];
  const auto first = std::ranges::lower_bound(predicted, Run{middle.row, 0, 0});
  for (auto run = first; run != predicted.end() && run->row == middle.row; ++run) {
    if (run->begin < middle.end && middle.begin < run->end) return false;
  }
  return dice_of(truth, predicted) < kMissedDice;
}

void record_stand_ins(CaseRow& row, const ClassMasks& reference, const ClassMasks& prediction) {
  if (reference.classes.size() * prediction.classes.size() > kMostClassPairs) return;
  for (const auto& [name, truth] : reference.classes) {
    const std::optional<Label> label = parse_integer(name);
    if (!label || truth.empty() || !is_missed(truth, prediction.of(name))) continue;
    for (const auto& [other, predicted] : prediction.classes) {
      const std::optional<Label> other_label = parse_integer(other);
      if (!other_label || predicted.empty() || predicted.back().row < truth.front().row ||
          truth.back().row < predicted.front().row || dice_of(truth, predicted) <= kStandInDice) {
        continue;
      }
      row.add(kAllClasses, kStandIns,
              {static_cast<double>(*label), static_cast<double>(*other_label)});
    }
  }
}

SideValues side_values(const CaseTable& table, std::string_view quantity) {
  SideValues side;
  const Column* const column = table.find(kAllClasses, quantity);
  for (std::size_t row = 0; column != nullptr && row < table.case_ids.size(); ++row) {
    const std::span<const double> cell = column->cell(row);
    bool varied = false;
    for (std::size_t at = 0; at + kValueFields <= cell.size(); at += kValueFields) {
      const std::span<const double> seen = cell.subspan(at, kValueFields);
      SideValues::Count& count = side.counts[static_cast<Label>(seen[kValue])];
      ++count.files;
      count.thin += static_cast<std::size_t>(seen[kThin]);
      count.surrounding += static_cast<std::size_t>(seen[kSurrounds]);
      varied = varied || seen[kAlone] == 0;
      side.are_labels = side.are_labels && seen[kOfClassFile] == 0;
    }
    side.varied_cases += varied ? 1 : 0;
    if (side.are_labels)
      side.most_in_a_case = std::max(side.most_in_a_case, cell.size() / kValueFields);
  }
  return side;
}

}  // namespace

std::vector<ValueSeen> values_seen(const Mask& mask) {
  std::vector<ValueSeen> values;
  const bool may_be_shaded = mask.regions.size() > 1 && mask.regions.rbegin()->first >= kLeastWhite;
  for (const auto& [value, region] : mask.regions) {
    if (region.empty()) continue;
    const bool around = surrounds(region, mask.grid);
    const bool alone = around && voxel_count(region) == mask.grid.voxel_count();
    values.push_back({value, may_be_shaded && is_thin(region), around && !alone, alone});
  }
  return values;
}

void record_values(CaseRow& row, const ClassMasks* reference, const ClassMasks* prediction) {
  if (reference != nullptr) record_side(row, kReferenceValues, *reference);
  if (prediction != nullptr) record_side(row, kPredictedValues, *prediction);
  if (reference != nullptr && prediction != nullptr && !reference->values.empty() &&
      !prediction->values.empty()) {
    record_stand_ins(row, *reference, *prediction);
  }
}

RunValues::RunValues(const CaseTable& table)
    : reference(side_values(table, kReferenceValues)),
      prediction(side_values(table, kPredictedValues)) {
  const Column* const column = table.find(kAllClasses, kStandIns);
  if (column == nullptr) return;
  std::map<std::pair<Label, Label>, std::size_t> votes;
  for (std::size_t at = 0; at + 1 < column->numbers.size(); at += 2) {
    ++votes[{static_cast<Label>(column->numbers[at]), static_cast<Label>(column->numbers[at + 1])}];
  }
  for (const auto& [pair, cases] : votes) {
    displaced += cases;
    if (reference.has(pair.first) && 2 * cases > reference.counts.at(pair.first).files) {
      stand_ins.insert(pair);
    }
  }
}

}  // namespace voxtally
