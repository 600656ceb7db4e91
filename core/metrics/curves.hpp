// The data behind ROC, precision-recall, FROC and reliability plots.
#pragma once

#include <array>
#include <vector>

#include "metrics/case_table.hpp"

namespace voxtally {

/// Points to draw. A long curve is thinned to a few hundred of its own points.
using Points = std::vector<std::array<double, 2>>;

/// From *ranked* records: (false positive rate, sensitivity), (recall, precision), and
/// (false alarms a case, sensitivity). Empty where the curve is undefined.
Points roc_curve(const Column& ranked);
Points precision_recall_curve(const Column& ranked);
Points froc_curve(const Column& ranked);

/// From *ranked* records whose confidences are probabilities: (mean confidence, share of hits) for
/// each of `bins` equal bins that is not empty.
Points reliability_curve(const Column& ranked, int bins);

}  // namespace voxtally
