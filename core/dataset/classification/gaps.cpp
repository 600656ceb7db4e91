// Findings that a reference leaves blank or calls uncertain, as CheXpert's does.

#include <cmath>

#include "base/format.hpp"
#include "dataset/classification/class_tables.hpp"

namespace voxtally {
namespace {

/// Each of `earlier` with each of `added`.
std::vector<Choice> combine(const std::vector<Choice>& earlier, const std::vector<Choice>& added) {
  if (earlier.empty()) return added;
  std::vector<Choice> both;
  for (const Choice& first : earlier) {
    for (const Choice& second : added) {
      both.push_back({first.reading + " and " + second.reading,
                      {first.settings.front(), second.settings.front()}});
    }
  }
  return both;
}

}  // namespace

std::optional<std::uint8_t> finding_state(double value, const Options& options) {
  if (value == 0 || value == 1) return static_cast<std::uint8_t>(value);
  if (!std::isnan(value) && value != -1) return std::nullopt;
  const std::string& reading = options.word(value == -1 ? "uncertain_labels" : "blank_labels");
  if (reading == "ignore") return kNotKnown;
  if (reading == "zeros" || reading == "ones") return reading == "ones" ? 1 : 0;
  return std::nullopt;
}

Problem gaps_problem(const Gaps& gaps) {
  Problem problem = gaps.blank ? *gaps.blank : gaps.uncertain.value();
  problem.code = "unsettled-labels";
  problem.remedy = "";
  if (gaps.blank) {
    problem.message += " A blank may mean absent or not known.";
    problem.choices = {{"blanks are negative", {{"blank_labels", "zeros"}}},
                       {"blanks are not scored", {{"blank_labels", "ignore"}}}};
  }
  if (!gaps.uncertain) return problem;
  if (gaps.blank) problem.message += " " + gaps.uncertain->message;
  problem.message += " Studies count an uncertain label, -1, in three ways.";
  problem.choices =
      combine(problem.choices, {{"-1 is positive", {{"uncertain_labels", "ones"}}},
                                {"-1 is negative", {{"uncertain_labels", "zeros"}}},
                                {"-1 is not scored", {{"uncertain_labels", "ignore"}}}});
  return problem;
}

void require_no_gaps(const Truth& truth) {
  Gaps all;
  for (const std::string& name : truth.findings) {
    const auto found = truth.gaps.find(name);
    if (found == truth.gaps.end()) continue;
    if (!all.blank) all.blank = found->second.blank;
    if (!all.uncertain) all.uncertain = found->second.uncertain;
  }
  if (all.blank || all.uncertain) fail(gaps_problem(all));
}

}  // namespace voxtally
