#include "app/hosting/release.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/describe.hpp"
#include "app/hosting/references.hpp"
#include "base/format.hpp"
#include "base/sha256.hpp"
#include "io/output.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kReleasesFormat = "voxtally-releases";
constexpr std::string_view kNewRelease =
    "If the change is meant, run `voxtally release BENCHMARK NAME`, which rescores everyone.";

std::string rules_sha256(const Benchmark& benchmark) {
  const StatisticsSpec& settings = benchmark.statistics;
  Json rules = Json::array({settings.draws, settings.seed, settings.ranking, settings.numeric_ids,
                            settings.subgroup_test, settings.min_group, benchmark.overall});
  for (const Category& category : benchmark.categories) {
    rules.push_back(Json::array({category.id, category.tasks}));
  }
  for (const Task& task : benchmark.tasks) {
    rules.push_back(
        Json::array({task.id, task.dataset, task_sha256(task.spec), task.patient, task.site}));
    for (const SubgroupSpec& group : task.subgroups) {
      rules.push_back(Json::array({group.column, group.bins, group.map, group.cross}));
    }
  }
  return sha256(rules.dump());
}

PinnedData pin(const Split& split, const TaskEvidence& task) {
  return {split.id, task.task->id, task.reference.sha256, task.metadata_sha256};
}

Json releases_json(std::span<const Release> releases) {
  Json list = Json::array();
  for (const Release& release : releases) {
    Json data = Json::array();
    for (const PinnedData& pinned : release.data) {
      data.push_back({{"split", pinned.split},
                      {"task", pinned.task},
                      {"reference_sha256", pinned.reference_sha256},
                      {"metadata_sha256", pinned.metadata_sha256}});
    }
    list.push_back({{"release", release.name},
                    {"date", release.date},
                    {"note", release.note},
                    {"rules_sha256", release.rules_sha256},
                    {"data", data}});
  }
  return {{"format", kReleasesFormat}, {"version", 1}, {"releases", list}};
}

bool is_in_use(const BenchmarkFolder& folder, const std::string& release) {
  if (folder.ledger && std::ranges::count(folder.ledger->entries, release, &LedgerEntry::release)) {
    return true;
  }
  const Json log = folder.published()["log"];
  return std::any_of(log.begin(), log.end(),
                     [&](const Json& item) { return item.at("release") == release; });
}

std::string case_list(const Reference& reference) {
  const bool pooled = !reference.frames.empty();
  std::string list = pooled ? "case_id,frame_id\n" : "case_id\n";
  for (std::size_t index = 0; index < reference.case_ids.size(); ++index) {
    const std::string id = quote_cell(reference.case_ids[index]);
    if (!pooled) {
      list += id + '\n';
      continue;
    }
    // The order of the reference's rows may follow its labels.
    std::vector<std::string> frames = reference.frames[index];
    std::ranges::sort(frames);
    for (const std::string& frame : frames) list += text("{},{}\n", id, quote_cell(frame));
  }
  return list;
}

/// By path.
using CaseLists = std::map<std::string, std::string>;

CaseLists pin_all(const BenchmarkFolder& folder, Release& release, Workbench& workbench) {
  CaseLists lists;
  for (const Split& split : folder.benchmark.splits) {
    require_labels(folder, split);
    for (const auto& open : open_references(folder, split, workbench)) {
      release.data.push_back(pin(split, open->evidence()));
      if (!split.is_private()) continue;
      lists[folder.path_of(case_list_path(split, open->task))] = case_list(*open->reference);
    }
  }
  return lists;
}

void add_release(const BenchmarkFolder& folder, std::vector<Release>& releases, Release release) {
  const auto same = std::ranges::find(releases, release.name, &Release::name);
  if (same == releases.end()) {
    releases.push_back(std::move(release));
    return;
  }
  const bool last = same + 1 == releases.end();
  if (last && same->data == release.data && same->rules_sha256 == release.rules_sha256) return;
  if (!last || is_in_use(folder, release.name)) {
    fail({.code = "release-differs",
          .file = folder.path_of(kReleasesFile),
          .message = text("Release {} is published, and cannot change.", release.name),
          .remedy = "Give a new name: `voxtally release BENCHMARK NAME`."});
  }
  *same = std::move(release);
}

}  // namespace

std::vector<Release> read_releases(const BenchmarkFolder& folder) {
  const File* file = folder.files.find(kReleasesFile);
  if (file == nullptr) return {};
  const Json document = read_json(*file);
  require_format(document, kReleasesFormat, 1, file->name);
  Diagnostics diagnostics;
  std::vector<Release> releases;
  for (const Fields& fields : Fields(document, file->name, diagnostics).objects("releases")) {
    releases.push_back({fields.string("release"), fields.string("date"), fields.string("note"),
                        fields.string("rules_sha256")});
    for (const Fields& data : fields.objects("data")) {
      releases.back().data.push_back({data.string("split"), data.string("task"),
                                      data.string("reference_sha256"),
                                      data.string("metadata_sha256")});
    }
  }
  diagnostics.throw_if_errors();
  return releases;
}

std::string task_sha256(const TaskSpec& spec) {
  Json conventions = describe_conventions(spec);
  // Options at their defaults are left out, so that a later evaluator may offer more of them.
  const Json usual = describe_conventions(default_spec(task_kind(spec.kind)));
  for (const auto& option : usual.at("options").items()) {
    Json& options = conventions["options"];
    if (options[option.key()] == option.value()) options.erase(option.key());
  }
  Json rules = Json::array({spec.kind, spec.metrics, conventions});
  for (const ClassSpec& declared : spec.classes) {
    rules.push_back(
        Json::array({declared.name, declared.labels, declared.colours, declared.aliases}));
  }
  return sha256(rules.dump());
}

void require_released_rules(const BenchmarkFolder& folder, std::span<const Release> releases) {
  const Benchmark& benchmark = folder.benchmark;
  if (releases.empty()) return;
  const Release& last = releases.back();
  if (last.name == benchmark.release && last.rules_sha256 == rules_sha256(benchmark)) return;
  fail({.code = "release-differs",
        .file = folder.path_of(kBenchmarkFile),
        .message = last.name == benchmark.release
                       ? text("The tasks or statistics are not those of release {}.", last.name)
                       : text("It names release {}, but the last that was made is {}.",
                              benchmark.release, last.name),
        .remedy = std::string(kNewRelease)});
}

void require_released_data(const BenchmarkFolder& folder, std::span<const Release> releases,
                           const Split& split, std::span<const TaskEvidence> tasks) {
  if (releases.empty()) return;
  std::map<std::string, PinnedData> released;
  for (const PinnedData& pinned : releases.back().data) {
    if (pinned.split == split.id) released[pinned.task] = pinned;
  }
  std::map<std::string, PinnedData> found;
  for (const TaskEvidence& task : tasks) found[task.task->id] = pin(split, task);

  Diagnostics diagnostics;
  for (const Task& task : folder.benchmark.tasks) {
    if (found[task.id] == released[task.id]) continue;
    const bool labels = found[task.id].reference_sha256 != released[task.id].reference_sha256;
    diagnostics.add(
        {.code = "release-differs",
         .place = text("split {}, task {}", split.id, task.id),
         .message = text("The {} not what release {} hashed.",
                         labels ? "references are" : "metadata is", releases.back().name),
         .remedy = std::string(kNewRelease)});
  }
  diagnostics.throw_if_errors();
}

Release make_release(const BenchmarkFolder& folder, Release release, Workbench& workbench) {
  if (release.name.empty()) release.name = folder.benchmark.release;
  release.date = date_or_today(release.date);
  release.rules_sha256 = rules_sha256(folder.benchmark);
  const CaseLists lists = pin_all(folder, release, workbench);
  std::vector<Release> releases = read_releases(folder);
  add_release(folder, releases, std::move(release));

  for (const auto& [path, list] : lists) write_atomically(path, list);
  write_atomically(folder.path_of(kReleasesFile), dump_json(releases_json(releases)));
  if (!folder.ledger && folder.is_gated() && !lists.empty()) {
    write_atomically(folder.path_of(kLedgerFile), dump_json(ledger_json({folder.benchmark.id})));
  }
  if (releases.back().name != folder.benchmark.release) {
    Json definition = read_json(*folder.files.find(kBenchmarkFile));
    definition["release"] = releases.back().name;
    write_atomically(folder.path_of(kBenchmarkFile), definition.dump(2) + '\n');
  }
  return releases.back();
}

std::string case_list_path(const Split& split, const Task& task) {
  return text("{}/{}/cases.csv", split.id, task.id);
}

}  // namespace voxtally
