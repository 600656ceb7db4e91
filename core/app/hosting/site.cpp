#include "app/hosting/site.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "app/hosting/json_items.hpp"
#include "app/hosting/publish.hpp"
#include "app/hosting/references.hpp"
#include "app/submission.hpp"
#include "base/format.hpp"
#include "base/version.hpp"
#include "io/output.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kIndexUrl = "data/index.json";

/// All that is to be written, by URL. Nothing is until every benchmark has been read.
class SiteFiles {
 public:
  void add(const std::string& url, File file) { files_[url] = std::move(file); }

  std::string add_text(const std::string& url, std::string content) {
    add(url, memory_source(url, {{"file", std::move(content)}}).files.at(0));
    return url;
  }

  /// A `ServedFile`. No server decodes a .bin, as some do a .gz, so the hash holds on arrival.
  Json serve(const File& file) {
    const std::string hash = hash_file(file);
    const std::string url = text("data/files/{}.bin", hash);
    add(url, file);
    return {{"path", file.path}, {"url", url}, {"sha256", hash}, {"size", file.size}};
  }

  Json serve(std::span<const File> files) {
    Json served = Json::array();
    for (const File& file : files) served.push_back(serve(file));
    return served;
  }

  void write(const std::string& out, const std::string& index) const {
    const std::string index_path = text("{}/{}", out, kIndexUrl);
    const bool was_a_site = std::filesystem::exists(index_path);
    for (const auto& [url, file] : files_) {
      write_atomically(text("{}/{}", out, url), read_whole(file, file.size));
    }
    write_atomically(index_path, index);
    if (!was_a_site) return;
    for (const File& file : open_source(out + "/data").files) {
      const std::string url = "data/" + file.path;
      if (url != kIndexUrl && !files_.contains(url))
        std::filesystem::remove(text("{}/{}", out, url));
    }
  }

 private:
  std::map<std::string, File> files_;
};

std::vector<std::string> benchmark_folders(const std::string& path) {
  const Source source = open_source(path);
  std::vector<std::string> folders;
  for (const File& file : source.files) {
    if (file.path == kBenchmarkFile) return {path};
    const std::size_t slash = file.path.find('/');
    if (file.path.substr(slash + 1) != kBenchmarkFile) continue;
    folders.push_back(text("{}/{}", path, file.path.substr(0, slash)));
  }
  // Opening it then says what is missing.
  if (folders.empty()) folders.push_back(path);
  return folders;
}

/// The folder's own files that a split's tasks read. What merely lies beside them is not served.
std::vector<File> reference_files(const BenchmarkFolder& folder, const Split& split) {
  std::set<std::string> names;
  for (const Task& task : folder.benchmark.tasks) {
    const TaskFiles files = find_task_files(folder.files, task, split);
    if (files.reference.files.empty()) continue;
    for (const File& file : files.reference.files) names.insert(file.name);
    if (files.metadata) names.insert(files.metadata->name);
  }
  std::vector<File> files = folder.files.files;
  std::erase_if(files, [&](const File& file) { return !names.contains(file.name); });
  return files;
}

std::vector<File> image_files(const BenchmarkFolder& folder, const Split& split) {
  std::vector<File> images;
  for (const Task& task : folder.benchmark.tasks) {
    const std::string prefix = images_path(split, task);
    std::ranges::copy_if(folder.files.files, std::back_inserter(images),
                         [&](const File& file) { return file.path.starts_with(prefix); });
  }
  return images;
}

void add_samples(const BenchmarkFolder& folder, const Json& leaderboard, const Split& split,
                 SiteFiles& site, Json& samples) {
  for (const Json& result : find_item(leaderboard.at("splits"), "id", split.id)->at("results")) {
    if (result.at("status") != "scored") continue;
    const Submission submission = open_submission(folder, result.at("entry"));
    samples.push_back({{"id", submission.id},
                       {"title", submission.model()},
                       {"split", split.id},
                       {"files", site.serve(predictions_for(folder, submission, split).files)}});
  }
}

Json files_json(const BenchmarkFolder& folder, const Json& leaderboard, SiteFiles& site) {
  Json splits = Json::array();
  Json samples = Json::array();
  for (const Split& split : folder.benchmark.splits) {
    if (split.is_private() || !folder.has_labels(split)) continue;
    splits.push_back({{"id", split.id},
                      {"files", site.serve(reference_files(folder, split))},
                      {"images", site.serve(image_files(folder, split))}});
    if (folder.benchmark.synthetic) add_samples(folder, leaderboard, split, site, samples);
  }
  return {{"format", "voxtally-files"},
          {"version", 1},
          {"definition", site.serve(*folder.files.find(kBenchmarkFile))},
          {"splits", std::move(splits)},
          {"samples", std::move(samples)}};
}

Json leaders_json(const Json& leaderboard) {
  const Json* main = nullptr;
  for (const Json& split : leaderboard.at("splits")) {
    if (split.at("boards").empty()) continue;
    if (main == nullptr || (split.at("role") == "test" && main->at("role") != "test"))
      main = &split;
  }
  Json leaders = Json::array();
  if (main == nullptr) return leaders;
  for (const Json& ranking : main->at("boards").front().at("tasks")) {
    const Json& first = ranking.at("models").front();
    if (first.at("rank").is_null()) continue;
    const Json& models = ranking.at("models");
    const Json& metric = ranking.at("metrics").front();
    const Json& entry = *find_item(leaderboard.at("entries"), "id", first.at("id"));
    const Json& overlap = entry.at("flags").at("pretraining").at(ranking.value("id", ""));
    const auto is_tied = [](const Json& model) { return model.value("tied_with_leader", false); };
    Json leader{{"split", main->at("id")},
                {"split_title", main->at("title")},
                {"task", ranking.at("id")},
                {"model", entry.at("model")},
                {"contaminated", overlap == "overlap"},
                {"metric", metric.at("id")},
                {"metric_title", metric.at("title")},
                {"unit", metric.at("unit")},
                {"tied", std::count_if(models.begin() + 1, models.end(), is_tied)}};
    leader.update(fields_of(first.at("score"), {"value", "low", "high"}));
    leaders.push_back(std::move(leader));
  }
  return leaders;
}

Json summary_json(const Json& leaderboard) {
  const Json& about = leaderboard.at("benchmark");
  Json summary = fields_of(about, {"id", "title", "description", "licence", "synthetic", "release",
                                   "imported", "tasks"});
  for (Json& task : summary["tasks"]) task = fields_of(task, {"id", "title", "kind", "dataset"});
  std::set<std::string> models;
  for (const Json& item : leaderboard.at("log")) {
    if (item.at("current")) models.insert(item.value("entry", ""));
  }
  summary["models"] = models.size();
  summary["leaders"] = leaders_json(leaderboard);
  return summary;
}

Json add_benchmark(const BenchmarkFolder& folder, SiteFiles& site, Workbench& workbench) {
  Receipts receipts;
  const Json leaderboard = current_leaderboard(folder, receipts, workbench);
  const std::string root = text("data/{}/", folder.benchmark.id);
  for (auto& [path, receipt] : receipts) site.add_text(root + path, std::move(receipt));
  if (folder.ledger) site.add(text("{}{}", root, kLedgerFile), *folder.files.find(kLedgerFile));
  Json summary = summary_json(leaderboard);
  summary["leaderboard_url"] =
      site.add_text(text("{}{}", root, kLeaderboardFile), dump_json(leaderboard));
  summary["files_url"] =
      site.add_text(root + "files.json", dump_json(files_json(folder, leaderboard, site)));
  return summary;
}

void add_app(const std::string& app, SiteFiles& site) {
  if (!std::filesystem::exists(app + "/index.html")) {
    fail({.code = "no-resources",
          .file = app,
          .message = "The site's app is not here: there is no index.html.",
          .remedy = "Use a release of voxtally, which includes it, or give --app."});
  }
  for (const File& file : open_source(app).files) site.add(file.path, file);
}

}  // namespace

std::vector<std::string> write_site(std::span<const std::string> paths, const std::string& app,
                                    const std::string& out, Workbench& workbench) {
  SiteFiles site;
  add_app(app, site);
  std::vector<std::string> ids;
  Json benchmarks = Json::array();
  for (const std::string& path : paths) {
    for (const std::string& found : benchmark_folders(path)) {
      const BenchmarkFolder folder(found);
      if (std::ranges::count(ids, folder.benchmark.id) > 0) {
        fail({.code = "bad-field",
              .file = folder.path_of(kBenchmarkFile),
              .message = text("Another benchmark has the id '{}'.", folder.benchmark.id),
              .remedy = "Give each its own id."});
      }
      ids.push_back(folder.benchmark.id);
      benchmarks.push_back(add_benchmark(folder, site, workbench));
    }
  }
  workbench.diagnostics.throw_if_errors();
  site.write(out, dump_json({{"format", "voxtally-site"},
                             {"version", 1},
                             {"evaluator", version()},
                             {"benchmarks", std::move(benchmarks)}}));
  return ids;
}

}  // namespace voxtally
