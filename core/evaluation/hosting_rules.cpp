#include "evaluation/hosting_rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "evaluation/manifest.hpp"
#include "io/tables/fields.hpp"

namespace voxtally {
namespace {

constexpr std::int64_t kMostCount = 1'000'000;

std::size_t count_or(const Fields& fields, std::string_view key, std::size_t fallback) {
  const auto count = fields.integer(key, 1, kMostCount);
  return count ? static_cast<std::size_t>(*count) : fallback;
}

std::string read_public_key(const Fields& fields) {
  std::string key = fields.string("public_key");
  if (!key.empty() && !key.starts_with("age1")) {
    // The value is not quoted: it may be the secret key.
    fields.reject("public_key", "Expected an age recipient, which starts with age1.",
                  "Use what `age-keygen -y` prints. If this is the secret key, replace the key.");
  }
  return key;
}

std::vector<std::string> read_required(const Fields& fields) {
  std::vector<std::string> required = fields.strings("required");
  const std::vector<std::string> known = manifest_field_names();
  for (const std::string& name : required) {
    if (std::ranges::find(known, name) != known.end()) continue;
    fields.reject("required", formatted("A manifest has no field '{}'.", name),
                  formatted("Use any of {}.", join(known, ", ")));
  }
  return required;
}

std::map<std::string, double> read_budget(const Fields& fields) {
  fields.allow_only({"epochs", "gpu_hours", "batch_size", "parameters"});
  std::map<std::string, double> budget;
  for (const std::string& key : fields.keys()) {
    if (const auto most = fields.number(key, 0, kMostDeclared)) {
      budget[key == "parameters" ? key : "compute." + key] = *most;
    }
  }
  return budget;
}

Quota read_quota(const Fields& fields) {
  fields.allow_only({"accesses", "per"});
  if (fields.has("per")) fields.require("accesses");
  return {count_or(fields, "accesses", 0), fields.choice("per", {"team", "benchmark"})};
}

Privacy read_privacy(const Fields& fields) {
  fields.allow_only({"decimals", "min_patients"});
  const Privacy usual;
  return {static_cast<int>(fields.integer("decimals", 0, 9).value_or(usual.decimals)),
          count_or(fields, "min_patients", usual.min_patients)};
}

Embargo read_embargo(const Fields& fields) {
  fields.allow_only({"submissions", "splits"});
  return {fields.strings("submissions"), fields.strings("splits")};
}

DataRules read_data_rules(const Fields& fields) {
  fields.allow_only({"balance", "disjoint", "cells", "equal_splits", "readers"});
  const Fields cells = fields.object("cells");
  cells.allow_only({"columns", "least_cases"});
  DataRules rules{.balance = fields.strings("balance"),
                  .disjoint = fields.strings("disjoint"),
                  .cell_columns = cells.strings("columns"),
                  .least_cell_cases = count_or(cells, "least_cases", 1),
                  .equal_splits = fields.flag("equal_splits"),
                  .readers = fields.strings("readers")};
  if (rules.readers.size() == 1) {
    fields.reject("readers", "Found one reader; agreement needs at least two.",
                  "Name one column for each reader.");
  }
  return rules;
}

double power_of_ten(int exponent) {
  double power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

}  // namespace

double Privacy::round(double value) const {
  const double scale = power_of_ten(decimals);
  // Adding zero drops the sign of a negative zero, which would tell one more bit.
  return std::round(value * scale) / scale + 0.0;
}

double Privacy::round_p(double p) const {
  const double scale = power_of_ten(std::max(decimals, 3));
  return std::isnan(p) ? p : std::max(1.0, std::floor(p * scale)) / scale;
}

Hosting read_hosting(const Fields& fields, int required_runs) {
  fields.allow_only({"public_key", "repository", "required", "budget", "same_data", "quota",
                     "max_runs", "require_reproduction", "privacy", "embargo", "imported",
                     "audit"});
  Hosting hosting{.public_key = read_public_key(fields),
                  .repository = read_link(fields, "repository"),
                  .required = read_required(fields),
                  .budget = read_budget(fields.object("budget")),
                  .quota = read_quota(fields.object("quota")),
                  .require_reproduction = fields.flag("require_reproduction"),
                  .privacy = read_privacy(fields.object("privacy")),
                  .embargo = read_embargo(fields.object("embargo")),
                  .imported = fields.flag("imported"),
                  .audit = read_data_rules(fields.object("audit"))};
  hosting.max_runs = std::max(count_or(fields, "max_runs", hosting.max_runs),
                              static_cast<std::size_t>(required_runs));
  hosting.privacy.most_runs_shown = static_cast<std::size_t>(required_runs);
  const Fields same_data = fields.object("same_data");
  for (const std::string& task : same_data.keys()) {
    hosting.same_data[task] = same_data.strings(task);
  }
  return hosting;
}

}  // namespace voxtally
