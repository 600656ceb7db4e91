// A metric: what it is called, which way is better, and how weights on cases become its score.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/case_table.hpp"

namespace voxtally {

inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// How many weightings an estimator takes at once, one to a vector lane.
inline constexpr std::size_t kLanes = 16;

/// One integer weight a case and lane, at `[row * kLanes + lane]`. Ones give the point estimate,
/// zeros leave cases out, and a bootstrap replicate gives each case its patient's draw count.
/// A lane's weights sum to less than 2³¹.
using Weights = std::span<const std::uint16_t>;

struct Proportion {
  double successes = 0;
  double trials = 0;
};

/// What a case contributes to a metric that sets positives against negatives.
struct Outcomes {
  bool positive = false;
  bool negative = false;
};

/// A metric prepared for some rows of one table, which must outlive it. Safe to share by threads.
/// Its outputs are the table's classes in order, then the aggregate `kAllClasses`.
class Estimator {
 public:
  virtual ~Estimator() = default;

  /// Writes `scores[output * kLanes + lane]`, NaN where a score is undefined.
  /// `weights` covers every row of the table; rows outside this estimator's are not read.
  virtual void estimate(Weights weights, std::span<double> scores) const = 0;

  /// Whether the metric exists for this output at all: accuracy has only the aggregate.
  [[nodiscard]] virtual bool reports(std::size_t output) const = 0;

  /// Whether a case is among those behind a score.
  [[nodiscard]] virtual bool uses(std::size_t output, std::size_t row) const = 0;

  /// A case's own value, or NaN. AUC has none.
  [[nodiscard]] virtual double case_value(std::size_t /*output*/, std::size_t /*row*/) const {
    return kUndefined;
  }

  /// Whether scores average the cases' own values, so that rank tests may read those.
  [[nodiscard]] virtual bool averages_cases() const { return false; }

  /// The counts behind a score that is a plain share of cases, each of which counts at most once.
  [[nodiscard]] virtual std::optional<Proportion> proportion(std::size_t /*output*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual Outcomes outcomes(std::size_t /*output*/, std::size_t /*row*/) const {
    return {};
  }

  /// Which of the two kinds of evidence that a score needs a used case gives. The patients behind
  /// the rarer kind limit its precision. Where one kind is enough, a case gives both or neither.
  [[nodiscard]] virtual Outcomes evidence(std::size_t /*output*/, std::size_t /*row*/) const {
    return {true, true};
  }

  /// Whether the aggregate is the mean of the classes' scores.
  [[nodiscard]] virtual bool averages_classes() const { return false; }

  /// Where the score is a quantile of the cases' values, the share of them beyond it.
  [[nodiscard]] virtual std::optional<double> tail() const { return std::nullopt; }

  /// Where scores follow from weighted sums over cases, how many sums there are; else 0. The sums
  /// of all cases less those of a subgroup then give the score of the rest without another pass.
  [[nodiscard]] virtual std::size_t sum_count() const { return 0; }
  /// The two halves of `estimate` for such a metric. Sums lie at `[sum * kLanes + lane]`.
  virtual void add_up(Weights /*weights*/, std::span<double> /*sums*/) const {}
  virtual void from_sums(std::span<const double> /*sums*/, std::span<double> /*scores*/) const {}

  /// Whether noise can only add to the score, as it does to a sum of absolute errors.
  [[nodiscard]] virtual bool grows_with_noise() const { return false; }
  /// For such a score: what it would be if the `centre` sums stood for no error at all.
  virtual void noise(std::span<const double> /*sums*/, std::span<const double> /*centre*/,
                     std::span<double> /*scores*/) const {}
};

/// Prepares an estimator for the ascending `rows` of a table. Leaving a row out equals weight 0.
using EstimatorFactory = std::function<std::unique_ptr<Estimator>(
    const CaseTable& table, std::span<const std::uint32_t> rows)>;

enum class Direction : std::uint8_t { kHigher, kLower };

/// Work on a case that is skipped unless a metric needs it, such as surface distances. Each kind
/// names its own.
using Measurement = std::string_view;

struct Metric {
  std::string id{};
  std::string title{};
  /// "mm", "ml", "dB", or empty.
  std::string unit{};
  Direction better = Direction::kHigher;
  double lowest = 0;
  double highest = 1;
  /// Why a score is undefined, when it is.
  std::string undefined_reason{};
  /// A case with no value was correctly left empty, and takes the best value in a paired test.
  bool blank_is_best = false;
  EstimatorFactory prepare{};
  /// What must be measured for `prepare` to find its quantity.
  std::vector<Measurement> needs{};
  /// A plain measurement, such as a volume: no value is better than another, and it ranks nobody.
  bool descriptive = false;
  /// What a reader must know wherever it is shown, or empty.
  std::string caveat{};

  [[nodiscard]] double best() const { return better == Direction::kHigher ? highest : lowest; }
};

}  // namespace voxtally
