#include "stats/support.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace voxtally::stats {

std::size_t Support::scarcest() const {
  return std::min({patients, positives.value_or(patients), negatives.value_or(patients)});
}

Usage::Usage(const MetricFit& fit, std::size_t output, const Resampler& resampler)
    : resampler_(&resampler), roles_(resampler.row_count()) {
  unsigned any = 0;
  const bool has_intervals = resampler.draw_count() > 0;
  bool all_inform = true;
  for (std::size_t run = 0; run < fit.run_count(); ++run) {
    const Estimator& estimator = fit.estimator(run);
    for (std::size_t row = 0; row < roles_.size(); ++row) {
      if (!estimator.uses(output, row)) continue;
      const Outcomes outcomes = estimator.outcomes(output, row);
      const Outcomes evidence =
          has_intervals ? estimator.evidence(output, row) : Outcomes{true, true};
      roles_[row] |=
          kUsed | (outcomes.positive ? kPositive : 0) | (outcomes.negative ? kNegative : 0) |
          (evidence.positive ? kFirstEvidence : 0) | (evidence.negative ? kSecondEvidence : 0);
      all_inform = all_inform && evidence.positive && evidence.negative;
      any |= roles_[row];
    }
  }
  if (all_inform) any &= kUsed | kPositive | kNegative;
  for (unsigned bit = 0; bit < cases_by_patient_.size() && !resampler.independent(); ++bit) {
    if ((any >> bit & 1) == 0) continue;
    cases_by_patient_[bit].resize(resampler.patient_limit());
    for (std::size_t row = 0; row < roles_.size(); ++row) {
      cases_by_patient_[bit][resampler.patient(row)] += roles_[row] >> bit & 1;
    }
  }
  const Rows rows = all_rows(roles_.size());
  const Tally used = tally(rows, kUsed);
  whole_ = {.cases = used.cases, .patients = used.patients, .informative = used.patients};
  if (!all_inform) {
    evidence_ = {tally(rows, kFirstEvidence).patients, tally(rows, kSecondEvidence).patients};
    whole_.informative = std::ranges::min(*evidence_);
  }
  if ((any & (kPositive | kNegative)) != 0) {
    whole_.positives = tally(rows, kPositive).patients;
    whole_.negatives = tally(rows, kNegative).patients;
  }
}

Usage::Tally Usage::tally(RowSpan rows, Role role) const {
  Tally tally;
  for (const std::uint32_t row : rows) tally.cases += (roles_[row] & role) != 0 ? 1 : 0;
  if (resampler_->independent()) return {tally.cases, tally.cases, tally.cases};

  // It is all zeros between calls, so that a small subgroup costs little.
  thread_local std::vector<std::uint32_t> inside;
  inside.resize(std::max(inside.size(), resampler_->patient_limit()));
  for (const std::uint32_t row : rows)
    inside[resampler_->patient(row)] += (roles_[row] & role) != 0 ? 1 : 0;
  for (const std::uint32_t row : rows) {
    const std::uint32_t patient = resampler_->patient(row);
    const std::uint32_t cases = std::exchange(inside[patient], 0);
    tally.patients += cases > 0 ? 1 : 0;
    tally.exclusive +=
        cases > 0 && cases == cases_by_patient_[std::countr_zero(unsigned{role})][patient] ? 1 : 0;
  }
  return tally;
}

Usage::Sides Usage::split(RowSpan rows) const {
  const Tally used = tally(rows, kUsed);
  Sides sides{{used.cases, used.patients},
              {whole_.cases - used.cases, whole_.patients - used.exclusive}};
  sides.inside.informative = sides.inside.patients;
  sides.outside.informative = sides.outside.patients;
  if (evidence_) {
    const Tally first = tally(rows, kFirstEvidence);
    const Tally second = tally(rows, kSecondEvidence);
    sides.inside.informative = std::min(first.patients, second.patients);
    sides.outside.informative =
        std::min((*evidence_)[0] - first.exclusive, (*evidence_)[1] - second.exclusive);
  }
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
