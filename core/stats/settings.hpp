// What a benchmark chooses about its statistics and subgroups.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace voxtally {

inline constexpr int kMostDraws = 100'000;

struct StatisticsSpec {
  /// Bootstrap draws; 0 for no intervals.
  int draws = 2000;
  std::uint32_t seed = 20260906;
  /// The number of runs that a submission must have; 0 for any.
  int runs = 0;
  /// "adjusted" for few patients and for skew, or the plain "percentile" bootstrap.
  std::string intervals = "adjusted";
  /// "mean", "median", "mean_rank" or "wins".
  std::string ranking = "mean";
  /// Ranks imported scores on what all entries have. Otherwise what one lacks scores worst.
  bool common_cases = false;
  /// Orders the draws as if wholly numeric ids had lost their leading zeros, as UltraBench 2 does.
  bool numeric_ids = false;
  /// "auto", or a recipe that is followed even where patients repeat: "fisher" for proportions, or
  /// "touchstone" for that, Kruskal–Wallis and Mann–Whitney.
  std::string subgroup_test = "auto";
  /// A subgroup with fewer patients is marked as too small to judge.
  int min_group = 5;
};

/// One way to split the cases: by a column's values, by bins of a number, or by a crossing.
struct SubgroupSpec {
  std::string column{};
  /// Ascending edges. A bin holds its lower edge.
  std::vector<double> bins{};
  /// From a spelling to the value that it stands for.
  std::map<std::string, std::string, std::less<>> map{};
  /// In place of `column`: the columns to cross, each binned or mapped as its own entry says.
  std::vector<std::string> cross{};
};

}  // namespace voxtally
