// Whether a subgroup scores differently from the rest of the cases.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "stats/estimate.hpp"
#include "stats/groups.hpp"
#include "stats/support.hpp"

namespace voxtally::stats {

struct Gap {
  /// The subgroup's score less the rest's.
  double value = kUndefined;
  Interval interval{};
  /// Empty where there was no test.
  std::string test{};
  /// Two-sided.
  double p = kUndefined;
  double p_holm = kUndefined;
};

/// The two-sided p-value of a gap, from the patient bootstrap. A small group that happens to be
/// uniform has too small an error of its own, so the error is at least what a group of its size
/// would have if all patients were alike. That follows from `whole_se`, the error for everyone.
double bootstrap_gap_p(const Summary& gap, const Usage::Sides& sides, const Support& whole,
                       double whole_se);

/// Touchstone's recipe: one Kruskal–Wallis test over the cells of models and groups and, if that
/// is significant, Mann–Whitney tests between the groups within each model, Bonferroni-corrected.
struct TouchstoneTests {
  /// `values` are by model and row. Cases in the unknown group, and groups with fewer values than
  /// `least_cases`, take no part.
  TouchstoneTests(std::span<const std::span<const double>> values, const Grouping& grouping,
                  std::size_t least_cases);

  struct Finding {
    std::size_t model;
    std::size_t first_group;
    std::size_t second_group;
    double p;
    double p_bonferroni;
  };

  double kruskal_wallis_p = kUndefined;
  std::size_t tests = 0;
  std::vector<Finding> significant{};
};

}  // namespace voxtally::stats
