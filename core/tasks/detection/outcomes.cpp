#include "tasks/detection/outcomes.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "metrics/estimators.hpp"

namespace voxtally::detection {
namespace {

// Headers hold spacings as float32, in which 25 voxels of 0.8 mm come to a little over 20 mm.
constexpr double kSpacingRoundOff = 1e-6;

constexpr const char* kLocation = "lesion_location";

struct SizeMeasure {
  const char* attribute;
  const char* option;
  const char* unit;
};

constexpr SizeMeasure kByDiameter{"lesion_diameter", "diameter_bins_mm", "mm"};
constexpr SizeMeasure kByVolume{"lesion_volume", "volume_bins_ml", "ml"};

std::set<double> edges_of(const TaskSpec& spec, const SizeMeasure& measure) {
  const std::vector<double>& edges = spec.options.numbers(measure.option);
  return {edges.begin(), edges.end()};
}

// An edge belongs to the bin below it. There is at least one.
LesionGroup bin_of(const SizeMeasure& measure, const std::set<double>& edges, double size) {
  const auto upper = edges.lower_bound(size * (1 - kSpacingRoundOff));
  const std::string lower = format_real(upper == edges.begin() ? 0 : *std::prev(upper));
  return {measure.attribute, upper == edges.end()
                                 ? formatted("over {} {}", lower, measure.unit)
                                 : formatted("{}-{} {}", lower, format_real(*upper), measure.unit)};
}

}  // namespace

bool is_positive(const TaskSpec& spec, std::string_view class_name, double volume_mm3) {
  return volume_mm3 > 0 && volume_mm3 >= spec.threshold(class_name);
}

ScanAnswer worst_answer(bool has_lesion) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return {.positive = !has_lesion, .confidence = has_lesion ? -kLargest : kLargest};
}

void add_scan(CaseRow& row, std::string_view class_name, bool has_lesion,
              const ScanAnswer& answer) {
  if (answer.positive) {
    std::array<double, 4> confusion{};
    confusion[has_lesion ? (*answer.positive ? kTruePositive : kFalseNegative)
                         : (*answer.positive ? kFalsePositive : kTrueNegative)] = 1;
    row.add(class_name, kScanCalls, confusion);
  }
  if (answer.confidence) {
    const double hit = has_lesion ? 1 : 0;
    row.add(class_name, kScanRanks, {*answer.confidence, hit, 1 - hit});
  }
}

std::string LesionGroup::quantity() const { return formatted("{}={}", attribute, value); }

std::vector<LesionGroup> groups_of(const TaskSpec& spec, double diameter_mm, double volume_ml,
                                   const std::string& location) {
  std::vector<LesionGroup> groups;
  for (const auto& [measure, size] :
       {std::pair(kByDiameter, diameter_mm), {kByVolume, volume_ml}}) {
    const std::set<double> edges = edges_of(spec, measure);
    if (!edges.empty() && !std::isnan(size)) groups.push_back(bin_of(measure, edges, size));
  }
  if (!location.empty()) groups.push_back({kLocation, location});
  return groups;
}

std::vector<LesionGroup> groups_in(const TaskSpec& spec, const CaseTable& table) {
  std::set<std::string> quantities;
  for (const Column& column : table.columns) quantities.insert(column.quantity);

  std::vector<LesionGroup> groups;
  for (const SizeMeasure& measure : {kByDiameter, kByVolume}) {
    const std::set<double> edges = edges_of(spec, measure);
    for (const double edge : edges) groups.push_back(bin_of(measure, edges, edge));
    if (!edges.empty())
      groups.push_back(bin_of(measure, edges, std::numeric_limits<double>::max()));
  }
  std::erase_if(groups, [&](const auto& group) { return !quantities.contains(group.quantity()); });
  const std::string prefix = LesionGroup{kLocation}.quantity();
  for (const std::string& quantity : quantities) {
    if (quantity.starts_with(prefix)) groups.push_back({kLocation, quantity.substr(prefix.size())});
  }
  return groups;
}

}  // namespace voxtally::detection
