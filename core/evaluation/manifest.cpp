#include "evaluation/manifest.hpp"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "evaluation/submission.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kManifestFormat = "voxtally-submission";
constexpr std::size_t kMostTextBytes = 40'000;

enum class Type : std::uint8_t { kText, kTexts, kDate, kLink, kAmount, kCount, kSeeds, kFlag };

struct Field {
  /// The object that holds the field; empty at the top.
  std::string_view group;
  std::string_view key;
  Type type;
};

constexpr Field kFields[] = {
    {"", "team", Type::kText},
    {"", "members", Type::kTexts},
    {"", "model", Type::kText},
    {"", "date", Type::kDate},
    {"", "tasks", Type::kTexts},
    {"", "track", Type::kText},
    {"", "code_version", Type::kText},
    {"", "configuration", Type::kText},
    {"", "data_version", Type::kText},
    {"", "runs", Type::kCount},
    {"", "seeds", Type::kSeeds},
    {"compute", "epochs", Type::kAmount},
    {"compute", "gpu_hours", Type::kAmount},
    {"compute", "batch_size", Type::kAmount},
    {"", "parameters", Type::kAmount},
    {"inference", "seconds_per_case", Type::kAmount},
    {"inference", "hardware", Type::kText},
    {"", "ablations", Type::kText},
    {"", "limitations", Type::kText},
    {"", "licences", Type::kTexts},
    {"", "origin", Type::kText},
    {"pretraining", "datasets", Type::kTexts},
    {"pretraining", "overlapping_tasks", Type::kTexts},
    {"reproduced_by", "name", Type::kText},
    {"reproduced_by", "team", Type::kText},
    {"reproduced_by", "date", Type::kDate},
    {"reproduced_by", "url", Type::kLink},
    {"links", "code", Type::kLink},
    {"links", "paper", Type::kLink},
    {"links", "weights", Type::kLink},
    {"", "notes", Type::kText},
    {"", "embargo", Type::kFlag},
};

Json text_or_null(std::string_view value) { return trim(value).empty() ? Json() : Json(value); }

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string read_text(const Fields& fields, std::string_view key) {
  std::string value = fields.string(key);
  if (value.size() <= kMostTextBytes) return value;
  fields.reject(key, formatted("Found {} bytes; the limit is {}.", value.size(), kMostTextBytes),
                "Shorten it, and link to the rest.");
  return "";
}

std::string read_date(const Fields& fields, std::string_view key) {
  std::string value = fields.string(key);
  if (value.empty() || is_date(value)) return value;
  fields.reject(key, formatted("Found '{}'; expected a date.", value), "Write it as 2026-03-31.");
  return "";
}

Json read_seeds(const Fields& fields, std::string_view key) {
  Json seeds = Json::array();
  for (const double seed : fields.numbers(key, -kMostDeclared, kMostDeclared)) {
    seeds.push_back(static_cast<std::int64_t>(seed));
    if (seeds.back() == seed) continue;
    fields.reject(key, formatted("Found {}.", format_real(seed)), "Give whole numbers.");
  }
  return seeds;
}

/// A whole number stays one, since reals are printed to ten digits.
Json read_amount(const Fields& fields, std::string_view key) {
  const auto amount = fields.number(key, 0, kMostDeclared);
  const auto whole = static_cast<std::int64_t>(amount.value_or(0));
  return amount == static_cast<double>(whole) ? Json(whole) : value_or_null(amount);
}

Json read_field(const Fields& fields, const Field& field) {
  if (!fields.has(field.key)) return nullptr;
  switch (field.type) {
    case Type::kText:
      return text_or_null(read_text(fields, field.key));
    case Type::kTexts:
      return fields.strings(field.key);
    case Type::kDate:
      return text_or_null(read_date(fields, field.key));
    case Type::kLink:
      return text_or_null(read_link(fields, field.key));
    case Type::kAmount:
      return read_amount(fields, field.key);
    case Type::kCount:
      return value_or_null(fields.integer(field.key, 1, 10'000));
    case Type::kSeeds:
      return read_seeds(fields, field.key);
    case Type::kFlag:
      return fields.flag(field.key);
  }
  return nullptr;
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

Json read_declared(const Fields& top) {
  Json declared;
  for (const Field& field : kFields) {
    if (field.group.empty()) {
      declared[field.key] = read_field(top, field);
    } else {
      declared[field.group][field.key] = read_field(top.object(field.group), field);
    }
  }
  std::vector<std::string> known = keys_of(declared);
  for (const std::string& key : known) {
    if (declared[key].is_object()) top.object(key).allow_only(keys_of(declared[key]));
  }
  known.insert(known.end(), {"format", "version", "$schema"});
  top.allow_only(known);
  return declared;
}

const Json& field_at(const Json& declared, std::string_view name) {
  const Json* value = &declared;
  for (const std::string_view key : split(name, '.')) value = &value->at(key);
  return *value;
}

bool is_declared(const Json& value) {
  return value.is_object() ? std::any_of(value.begin(), value.end(), is_declared)
                           : !value.is_null();
}

std::string text_at(const Json& declared, std::string_view name) {
  const Json& value = field_at(declared, name);
  return value.is_null() ? "" : std::string(trim(value.get_ref<const std::string&>()));
}

std::vector<std::string> texts_at(const Json& declared, std::string_view name) {
  const Json& value = field_at(declared, name);
  return value.is_null() ? std::vector<std::string>() : value.get<std::vector<std::string>>();
}

std::string outside_reproducer(const Json& declared) {
  std::vector<std::string> insiders = texts_at(declared, "members");
  insiders.push_back(text_at(declared, "team"));
  const std::string name = text_at(declared, "reproduced_by.name");
  const std::string team = text_at(declared, "reproduced_by.team");
  for (const std::string& insider : insiders) {
    if (!insider.empty() && (same_name(insider, name) || same_name(insider, team))) return "";
  }
  return name.empty() ? team : name;
}

std::string read_track(const Fields& top, const Benchmark& benchmark, const std::string& track) {
  std::vector<std::string> ids;
  for (const Track& known : benchmark.tracks) ids.push_back(known.id);
  if (ids.empty()) return "";
  if (ids.size() == 1 && track.empty()) return ids.front();
  if (std::ranges::find(ids, track) == ids.end()) {
    top.reject("track",
               track.empty() ? "No track is named." : formatted("There is no track '{}'.", track),
               formatted("Name one of {}.", join(ids, ", ")));
  }
  return track;
}

void check_against(const Benchmark& benchmark, const Json& declared, const Fields& top) {
  for (const std::string& name : benchmark.hosting.required) {
    if (is_declared(field_at(declared, name))) continue;
    top.reject(name, "This benchmark requires the field, and it is missing or empty.",
               formatted("Declare it in {}.", kManifestFile));
  }
  for (const std::string_view name : {"tasks", "pretraining.overlapping_tasks"}) {
    for (const std::string& task : texts_at(declared, name)) {
      if (benchmark.find_task(task) != nullptr) continue;
      top.reject(name, formatted("The benchmark has no task '{}'.", task), "Use the id of a task.");
    }
  }
  if (is_declared(field_at(declared, "inference.seconds_per_case")) &&
      !is_declared(field_at(declared, "inference.hardware"))) {
    top.reject("inference.hardware", "An inference time is given without its hardware.",
               "Name the processor or GPU that it was measured on.");
  }
}

/// "UltraBench/TN3K" is also known as "TN3K".
std::string_view last_part(std::string_view dataset) {
  return dataset.substr(dataset.rfind('/') + 1);
}

}  // namespace

Manifest read_manifest(const Source& submission, const Benchmark& benchmark,
                       Diagnostics& diagnostics) {
  const File* file = find_manifest(submission);
  Json document = Json::object();
  if (file != nullptr) {
    document = read_json(*file);
    require_format(document, kManifestFormat, 1, file->name);
  }
  const Fields top(document, file ? file->name : formatted("{}/{}", submission.name, kManifestFile),
                   diagnostics);
  const auto declared = std::make_shared<const Json>(read_declared(top));
  check_against(benchmark, *declared, top);
  const Json& runs = declared->at("runs");
  return {.declared = declared,
          .team = text_at(*declared, "team"),
          .model = text_at(*declared, "model"),
          .date = text_at(*declared, "date"),
          .track = read_track(top, benchmark, text_at(*declared, "track")),
          .tasks = texts_at(*declared, "tasks"),
          .runs = runs.is_null() ? std::nullopt : std::optional(runs.get<std::int64_t>()),
          .reproducer = outside_reproducer(*declared),
          .embargo = declared->at("embargo") == true};
}

std::string pretraining_overlap(const Manifest& manifest, const Benchmark& benchmark,
                                const Task& task) {
  const Json& declared = *manifest.declared;
  if (!is_declared(declared.at("pretraining"))) return "undisclosed";
  const auto admitted = texts_at(declared, "pretraining.overlapping_tasks");
  if (std::ranges::find(admitted, task.id) != admitted.end()) return "overlap";

  std::vector<std::string> names{task.dataset};
  const auto& same_data = benchmark.hosting.same_data;
  if (const auto others = same_data.find(task.id); others != same_data.end()) {
    names.insert(names.end(), others->second.begin(), others->second.end());
  }
  for (const std::string& used : texts_at(declared, "pretraining.datasets")) {
    for (const std::string& name : names) {
      if (same_name(last_part(used), last_part(name))) return "overlap";
    }
  }
  return "none";
}

std::optional<bool> over_budget(const Manifest& manifest, const Hosting& hosting) {
  std::optional<bool> over = false;
  for (const auto& [name, most] : hosting.budget) {
    const Json& used = field_at(*manifest.declared, name);
    if (used.is_null()) {
      over.reset();
    } else if (used.get<double>() > most) {
      return true;
    }
  }
  return over;
}

std::vector<std::string> manifest_field_names() {
  std::vector<std::string> names;
  for (const Field& field : kFields) {
    if (field.group.empty()) {
      names.emplace_back(field.key);
      continue;
    }
    if (std::ranges::find(names, field.group) == names.end()) names.emplace_back(field.group);
    names.push_back(formatted("{}.{}", field.group, field.key));
  }
  return names;
}

std::string read_link(const Fields& fields, std::string_view key) {
  std::string link = fields.string(key);
  if (link.empty() || link.starts_with("https://") || link.starts_with("http://")) return link;
  fields.reject(key, formatted("Found '{}'; expected a web address.", link),
                "Start it with https://.");
  return "";
}

bool is_date(std::string_view value) {
  if (value.size() != 10 || value[4] != '-' || value[7] != '-') return false;
  if (std::ranges::count_if(value, [](char c) { return c >= '0' && c <= '9'; }) != 8) return false;
  const auto part = [&](std::size_t begin, std::size_t size) {
    return static_cast<int>(parse_integer(value.substr(begin, size)).value_or(0));
  };
  return (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok();
}

}  // namespace voxtally
