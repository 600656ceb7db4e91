// The usual mistakes behind a low classification score.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/classification/class_tables.hpp"
#include "dataset/find_case.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kMostProbedCases = 2000;
constexpr std::size_t kMostProbedClasses = 64;

/// One list a class, with a value for each probed case.
using Series = std::vector<std::vector<double>>;

/// After this, the inner product of two lists is their correlation.
void standardise(std::vector<double>& values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  const double length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value = length > 0 ? value / length : 0;
}

std::pair<Series, Series> probe(const Truth& truth, const Predictions& predictions) {
  const std::vector<std::string>& classes = predictions.columns.classes;
  Series present(classes.size());
  Series predicted(classes.size());
  const std::size_t step = truth.case_ids.size() / kMostProbedCases + 1;
  for (std::size_t at = 0; at < truth.case_ids.size(); at += step) {
    const auto found = find_case(predictions.case_ids, truth.case_ids[at]);
    if (!found) continue;
    const std::size_t own = *found;
    const std::span<const double> probabilities = predictions.probabilities_of(own);
    for (std::size_t index = 0; index < classes.size(); ++index) {
      present[index].push_back(predictions.columns.multilabel
                                   ? truth.present[at * classes.size() + index] == 1
                                   : truth.labels[at] == classes[index]);
      predicted[index].push_back(probabilities.empty() ? predictions.labels[own] == classes[index]
                                                       : probabilities[index]);
    }
  }
  std::ranges::for_each(present, standardise);
  std::ranges::for_each(predicted, standardise);
  return {std::move(present), std::move(predicted)};
}

}  // namespace

void add_class_hints(const Truth& truth, const Predictions& predictions, Diagnostics& diagnostics) {
  const std::vector<std::string>& classes = predictions.columns.classes;
  if (classes.size() > kMostProbedClasses) return;
  const auto [present, predicted] = probe(truth, predictions);
  const auto fit = [&](std::size_t of_truth, std::size_t of_prediction) {
    return std::inner_product(present[of_truth].begin(), present[of_truth].end(),
                              predicted[of_prediction].begin(), 0.0);
  };
  // Three standard errors of a correlation that is only chance.
  const double clear =
      std::clamp(3 / std::sqrt(static_cast<double>(present.front().size())), 0.15, 0.8);

  std::vector<std::string> findings;
  for (std::size_t own = 0; own < classes.size(); ++own) {
    std::size_t best = own;
    for (std::size_t other = 0; other < classes.size(); ++other) {
      if (fit(own, other) > fit(own, best)) best = other;
    }
    if (fit(own, best) >= clear + std::max({fit(own, own), fit(best, best), 0.0})) {
      findings.push_back(formatted("{} fits class {}", classes[best], classes[own]));
    } else if (fit(own, own) <= -clear) {
      findings.push_back(formatted("{} is reversed", classes[own]));
    }
  }
  if (findings.empty()) return;
  const bool labels = predictions.columns.probabilities.empty();
  diagnostics.hint(
      {.code = "likely-mistake",
       .file = predictions.name,
       .message =
           formatted("It looks as if the {}: {}. The scores are of the file as it is.",
                     labels ? "labels are permuted or shifted" : "probability columns are swapped",
                     list_some(findings)),
       .remedy = "Check the order of the classes in your model against the reference's."});
}

}  // namespace voxtally
