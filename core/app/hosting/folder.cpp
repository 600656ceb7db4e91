#include "app/hosting/folder.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "app/open_task.hpp"
#include "app/submission.hpp"
#include "base/format.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"

namespace voxtally {
namespace {

namespace fs = std::filesystem;

bool exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string folder_of(const std::string& typed) {
  const fs::path path(typed);
  if (path.filename() != kBenchmarkFile && path.has_filename()) return typed;
  return path.has_parent_path() ? path.parent_path().string() : ".";
}

bool is_archive(const File& file) {
  return file.path.ends_with(".age") || to_lower(file.path).ends_with(".zip");
}

bool is_prediction(const File& file) {
  const std::string name = to_lower(file.path.substr(file.path.rfind('/') + 1));
  return !is_archive(file) && name != kManifestFile && !name.starts_with("readme") &&
         !name.starts_with("licen") && !name.ends_with(".md");
}

}  // namespace

BenchmarkFolder::BenchmarkFolder(const std::string& folder, const std::string& private_folder)
    : path(folder_of(folder)),
      files(open_benchmark_folder(path)),
      benchmark(read_benchmark(files)),
      private_path(private_folder.empty() ? path_of(kPrivateFolder) : private_folder),
      private_files(private_folder.empty() ? files.at(kPrivateFolder)
                                           : open_source(private_folder)) {
  if (const File* file = files.find(kLedgerFile)) ledger = read_ledger(*file, benchmark.id);
}

std::string BenchmarkFolder::path_of(std::string_view file) const {
  return text("{}/{}", path, file);
}

const Source& BenchmarkFolder::data_of(const Split& split) const {
  return split.is_private() ? private_files : files;
}

bool BenchmarkFolder::has_labels(const Split& split) const {
  return has_references(benchmark, data_of(split), split);
}

bool BenchmarkFolder::is_gated() const {
  return ledger || benchmark.hosting.quota.accesses > 0 || benchmark.hosting.require_reproduction;
}

Json BenchmarkFolder::published() const {
  const File* file = files.find(kLeaderboardFile);
  if (file == nullptr) return nullptr;
  Json leaderboard = read_json(*file);
  require_format(leaderboard, "voxtally-leaderboard", 1, file->name);
  const Json& shown = leaderboard["ledger"];
  if (shown.is_object() && !(ledger && ledger->passes_through(shown.value("head", "")))) {
    fail({.code = "ledger-broken",
          .file = path_of(kLedgerFile),
          .message = text("{} shows entries that the ledger no longer has.", kLeaderboardFile),
          .remedy = "Restore the ledger from the repository's history."});
  }
  return leaderboard;
}

bool has_references(const Benchmark& benchmark, const Source& data, const Split& split) {
  return std::ranges::any_of(benchmark.tasks, [&](const Task& task) {
    return !find_task_files(data, task, split).reference.files.empty();
  });
}

std::vector<std::string> submission_ids(const BenchmarkFolder& folder) {
  std::set<std::string> ids;
  for (const File& file : folder.files.at(kSubmissionsFolder).files) {
    const std::size_t slash = file.path.find('/');
    if (slash != std::string::npos) {
      ids.insert(file.path.substr(0, slash));
    } else if (file.path.ends_with(".zip")) {
      ids.insert(file.path.substr(0, file.path.rfind('.')));
    }
  }
  return {ids.begin(), ids.end()};
}

Submission open_submission(const BenchmarkFolder& folder, const std::string& id) {
  Submission submission{.id = id, .path = folder.path_of(text("{}/{}", kSubmissionsFolder, id))};
  if (!exists(submission.path)) submission.path += ".zip";
  if (!exists(submission.path) || id.starts_with('.') || id.find('/') != std::string::npos) {
    fail({.code = "unknown-submission",
          .file = folder.path_of(kSubmissionsFolder),
          .message = text("There is no submission '{}'.", id),
          .remedy = text("Name one of: {}.", list_some(submission_ids(folder)))});
  }
  submission.files = open_source(submission.path, Links::kRefuse);
  Diagnostics diagnostics;
  submission.manifest = read_manifest(submission.files, folder.benchmark, diagnostics);
  diagnostics.throw_if_errors();
  return submission;
}

const File* sealed_predictions(const Submission& submission, const Split& split) {
  return submission.files.find(split.id + ".zip.age");
}

const Split& usual_split(const Benchmark& benchmark) {
  const auto found = std::ranges::find(benchmark.splits, false, &Split::is_private);
  return found == benchmark.splits.end() ? benchmark.splits.front() : *found;
}

Source own_predictions(const Benchmark& benchmark, const Submission& submission, const Split& split,
                       const Split& usual_split) {
  const std::string archive = text("{}/{}.zip", submission.path, split.id);
  if (exists(archive)) return open_source(archive);
  Source predictions = submission.files;
  std::erase_if(predictions.files, [&](const File& file) {
    const Split* named = split_named_by(benchmark, file);
    return !is_prediction(file) || (named != nullptr ? *named : usual_split).id != split.id;
  });
  return predictions;
}

Source predictions_for(const BenchmarkFolder& folder, const Submission& submission,
                       const Split& split) {
  const std::string opened =
      text("{}/{}/{}/{}", folder.private_path, kSubmissionsFolder, submission.id, split.id);
  for (const std::string& path : {opened + ".zip", opened}) {
    if (split.is_private() && exists(path)) return open_source(path);
  }
  if (sealed_predictions(submission, split) != nullptr) {
    // The ledger knows the encrypted file, so no other files may stand in for it.
    fail({.code = "not-decrypted",
          .file = sealed_predictions(submission, split)->name,
          .message = "The decrypted predictions are not at hand.",
          .remedy = text("Decrypt them to {}.zip.", opened)});
  }
  return own_predictions(folder.benchmark, submission, split, usual_split(folder.benchmark));
}

std::string submission_sha256(const BenchmarkFolder& folder, const Submission& submission,
                              const Split& split) {
  if (const File* sealed = sealed_predictions(submission, split)) return hash_file(*sealed);
  std::string list;
  for (const File& file : predictions_for(folder, submission, split).files) {
    list += text("{}  {}\n", hash_file(file), file.path);
  }
  return list.empty() ? "" : sha256(list);
}

std::string date_or_today(const std::string& typed) {
  if (is_date(typed)) return typed;
  if (!typed.empty()) {
    fail({.code = "bad-option",
          .message = text("'{}' is not a date.", typed),
          .remedy = "Write it as 2026-03-31."});
  }
  const std::time_t now = std::time(nullptr);
  std::array<char, 16> day{};
  return {day.data(), std::strftime(day.data(), day.size(), "%Y-%m-%d", std::gmtime(&now))};
}

}  // namespace voxtally
