#include "stats/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/corrections.hpp"

namespace voxtally::stats {

double bootstrap_gap_p(const Summary& gap, const Usage::Sides& sides, const Support& whole,
                       double whole_se) {
  if (std::isnan(gap.se)) return kUndefined;
  const auto inside = static_cast<double>(sides.inside.scarcest());
  const auto outside = static_cast<double>(sides.outside.scarcest());
  const auto all = static_cast<double>(whole.scarcest());
  // Patients with cases on both sides cancel out of the gap, so they lower the floor on its error.
  const double shared = std::clamp((inside + outside - all) / std::min(inside, outside), 0.0, 1.0);
  const double least_se = whole_se * std::sqrt(all * (1 / inside + 1 / outside) * (1 - shared));
  const PairedTest test =
      bootstrap_test(gap.value, std::max(gap.se, least_se),
                     std::min(sides.inside.scarcest(), sides.outside.scarcest()));
  return test.two_sided();
}

TouchstoneTests::TouchstoneTests(std::span<const std::span<const double>> values,
                                 const Grouping& grouping, std::size_t least_cases) {
  std::vector<std::vector<double>> cells;
  std::vector<std::pair<std::size_t, std::size_t>> model_and_group;
  for (std::size_t model = 0; model < values.size(); ++model) {
    for (std::size_t group = 0; group < grouping.groups.size(); ++group) {
      if (std::ranges::count(grouping.groups[group].values, kUnknown) > 0) continue;
      std::vector<double> cell;
      for (const std::uint32_t row : grouping.groups[group].rows) {
        if (!std::isnan(values[model][row])) cell.push_back(values[model][row]);
      }
      if (cell.size() < least_cases) continue;
      cells.push_back(std::move(cell));
      model_and_group.emplace_back(model, group);
    }
  }
  kruskal_wallis_p = kruskal_wallis(cells);
  if (!(kruskal_wallis_p < kAlpha)) return;

  for (std::size_t first = 0; first < cells.size(); ++first) {
    const auto [model, group] = model_and_group[first];
    for (std::size_t second = first + 1; second < cells.size(); ++second) {
      if (model_and_group[second].first != model) break;
      const double p = mann_whitney(cells[first], cells[second]);
      significant.push_back({model, group, model_and_group[second].second, p, p});
    }
  }
  tests = significant.size();
  for (Finding& finding : significant) finding.p_bonferroni *= static_cast<double>(tests);
  std::erase_if(significant, [](const Finding& finding) { return finding.p_bonferroni >= kAlpha; });
}

}  // namespace voxtally::stats
