// How many cases and patients stand behind a score, in a subgroup and in the rest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "stats/bootstrap.hpp"

namespace voxtally::stats {

struct Support {
  std::size_t cases = 0;
  std::size_t patients = 0;
  /// Patients again, for metrics that set positives against negatives.
  std::optional<std::size_t> positives{};
  std::optional<std::size_t> negatives{};
  /// The patients behind the rarer kind of evidence that the score needs.
  std::size_t informative = 0;

  /// The patients that a test of a gap counts.
  [[nodiscard]] std::size_t scarcest() const;
};

/// The cases that one output of a fit uses in any run.
class Usage {
 public:
  /// `resampler` outlives it. The fit must be of all rows.
  Usage(const MetricFit& fit, std::size_t output, const Resampler& resampler);

  struct Sides {
    Support inside;
    Support outside;
  };

  [[nodiscard]] const Support& whole() const { return whole_; }
  /// A patient with cases on both sides counts on both.
  [[nodiscard]] Sides split(RowSpan rows) const;

 private:
  enum Role : std::uint8_t {
    kUsed = 1,
    kPositive = 2,
    kNegative = 4,
    kFirstEvidence = 8,
    kSecondEvidence = 16
  };

  struct Tally {
    std::size_t cases = 0;
    std::size_t patients = 0;
    /// The patients with no such case among the other rows.
    std::size_t exclusive = 0;
  };

  [[nodiscard]] Tally tally(RowSpan rows, Role role) const;

  const Resampler* resampler_;
  std::vector<std::uint8_t> roles_;
  /// For each role that occurs, where patients repeat.
  std::array<std::vector<std::uint32_t>, 5> cases_by_patient_;
  /// The patients with each kind of evidence. None where all used cases give both.
  std::optional<std::array<std::size_t, 2>> evidence_;
  Support whole_;
};

}  // namespace voxtally::stats
