#include "stats/support.hpp"

#include <algorithm>

namespace voxtally::stats {

std::size_t Support::scarcest() const {
  return std::min({patients, positives.value_or(patients), negatives.value_or(patients)});
}

Usage::Usage(const MetricFit& fit, std::size_t output, const Resampler& resampler)
    : resampler_(&resampler), roles_(resampler.row_count()) {
  unsigned any = 0;
  for (std::size_t run = 0; run < fit.run_count(); ++run) {
    const Estimator& estimator = fit.estimator(run);
    for (std::size_t row = 0; row < roles_.size(); ++row) {
      if (!estimator.uses(output, row)) continue;
      const Outcomes outcomes = estimator.outcomes(output, row);
      roles_[row] |=
          kUsed | (outcomes.positive ? kPositive : 0) | (outcomes.negative ? kNegative : 0);
      any |= roles_[row];
    }
  }
  const Rows rows = all_rows(roles_.size());
  const Tally used = tally(rows, kUsed);
  whole_ = {used.cases, used.patients};
  if (any > kUsed) {
    whole_.positives = tally(rows, kPositive).patients;
    whole_.negatives = tally(rows, kNegative).patients;
  }
}

Usage::Tally Usage::tally(RowSpan rows, Role role) const {
  Tally tally;
  for (const std::uint32_t row : rows) tally.cases += (roles_[row] & role) != 0 ? 1 : 0;
  if (resampler_->independent()) return {tally.cases, tally.cases, tally.cases};

  // By patient: the cases among `rows`, and those among all rows.
  std::vector<std::uint32_t> inside(resampler_->patient_limit());
  std::vector<std::uint32_t> anywhere(inside.size());
  for (const std::uint32_t row : rows) inside[resampler_->patient(row)] += roles_[row] & role;
  for (std::size_t row = 0; row < roles_.size(); ++row) {
    anywhere[resampler_->patient(row)] += roles_[row] & role;
  }
  for (std::size_t patient = 0; patient < inside.size(); ++patient) {
    tally.patients += inside[patient] > 0 ? 1 : 0;
    tally.exclusive += inside[patient] > 0 && inside[patient] == anywhere[patient] ? 1 : 0;
  }
  return tally;
}

Usage::Sides Usage::split(RowSpan rows) const {
  const Tally used = tally(rows, kUsed);
  Sides sides{{used.cases, used.patients},
              {whole_.cases - used.cases, whole_.patients - used.exclusive}};
  if (whole_.positives && whole_.negatives) {
    const Tally positive = tally(rows, kPositive);
    const Tally negative = tally(rows, kNegative);
    sides.inside.positives = positive.patients;
    sides.inside.negatives = negative.patients;
    sides.outside.positives = *whole_.positives - positive.exclusive;
    sides.outside.negatives = *whole_.negatives - negative.exclusive;
  }
  return sides;
}

}  // namespace voxtally::stats
