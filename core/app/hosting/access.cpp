#include "app/hosting/access.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/hosting/release.hpp"
#include "base/format.hpp"
#include "io/output.hpp"

namespace voxtally {
namespace {

/// Makes two runs at once take turns, so that neither drops the other's entry or shares its quota.
/// The system lifts the lock when a run is killed.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder) : descriptor_(open(folder.c_str(), O_RDONLY)) {
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

[[noreturn]] void refuse(const Submission& submission, std::string message, std::string remedy) {
  fail({.code = "access-refused",
        .file = submission.path,
        .message = std::move(message),
        .remedy = std::move(remedy)});
}

void enforce_quota(const Quota& quota, const Ledger& ledger, const LedgerEntry& request,
                   const Submission& submission) {
  const bool per_team = quota.per == "team";
  const auto spent = std::ranges::count_if(ledger.entries, [&](const LedgerEntry& entry) {
    return entry.type == kAccess && entry.release == request.release &&
           entry.split == request.split && (!per_team || same_name(entry.team, request.team));
  });
  if (quota.accesses == 0 || static_cast<std::size_t>(spent) < quota.accesses) return;
  refuse(submission,
         text("{} has spent its quota on the split {}: {} of {} in release {}.",
              per_team ? text("The team '{}'", request.team) : "The benchmark", request.split,
              spent, quota.accesses, request.release),
         "Wait for the next release.");
}

void admit(const BenchmarkFolder& folder, const std::string& id, const LedgerEntry& stamp,
           Ledger& ledger) {
  const Submission submission = open_submission(folder, id);
  bool entered = false;
  for (const Split& split : folder.benchmark.splits) {
    if (!split.is_private() || submission_sha256(folder, submission, split).empty()) continue;
    entered = true;
    if (auto entry = request_access(folder, ledger, submission, split)) {
      entry->date = stamp.date;
      entry->approver = stamp.approver;
      ledger.append(std::move(*entry));
    }
  }
  if (!entered) {
    refuse(submission, "It has no predictions for a private split.",
           "Add them as SPLIT.zip.age. Public splits need no access.");
  }
}

}  // namespace

std::optional<LedgerEntry> request_access(const BenchmarkFolder& folder, const Ledger& ledger,
                                          const Submission& submission, const Split& split) {
  const LedgerEntry request{.type = std::string(kAccess),
                            .release = folder.benchmark.release,
                            .split = split.id,
                            .submission = submission.id,
                            .team = submission.manifest.team,
                            .submission_sha256 = submission_sha256(folder, submission, split),
                            .reproducer = submission.manifest.reproducer};
  if (request.submission_sha256.empty()) return std::nullopt;
  if (const LedgerEntry* earlier = ledger.admission(split.id, request.submission_sha256)) {
    if (earlier->submission == submission.id) return std::nullopt;
    refuse(submission,
           text("Its predictions for {} are those of '{}'.", split.id, earlier->submission),
           "Submit your own predictions.");
  }
  if (request.team.empty()) {
    refuse(submission, "The manifest names no team.", "Declare `team` in submission.json.");
  }
  if (folder.benchmark.hosting.require_reproduction && request.reproducer.empty()) {
    refuse(submission, "Nobody outside the team has reproduced the result.",
           "Once someone has, name them under `reproduced_by` in submission.json.");
  }
  enforce_quota(folder.benchmark.hosting.quota, ledger, request, submission);
  return request;
}

std::vector<LedgerEntry> record_accesses(const std::string& benchmark,
                                         const std::string& private_folder,
                                         std::span<const std::string> submissions,
                                         const std::string& approver, const std::string& date) {
  const FolderLock lock(BenchmarkFolder(benchmark, private_folder).path);
  const BenchmarkFolder folder(benchmark, private_folder);
  static_cast<void>(folder.published());
  require_released_rules(folder, read_releases(folder));
  Ledger ledger = folder.ledger.value_or(Ledger{.benchmark = folder.benchmark.id});
  const auto earlier = static_cast<std::ptrdiff_t>(ledger.entries.size());
  LedgerEntry stamp{.type = std::string(kRebuild),
                    .date = date_or_today(date),
                    .release = folder.benchmark.release,
                    .approver = approver};

  Diagnostics diagnostics;
  for (const std::string& id : submissions) {
    diagnostics.attempt([&] { admit(folder, id, stamp, ledger); });
  }
  diagnostics.throw_if_errors();
  for (const Split& split : folder.benchmark.splits) {
    const auto added = std::span(ledger.entries).subspan(earlier);
    if (!split.is_private() || std::ranges::count(added, split.id, &LedgerEntry::split)) continue;
    stamp.split = split.id;
    ledger.append(stamp);
  }
  if (std::ssize(ledger.entries) > earlier) {
    write_atomically(folder.path_of(kLedgerFile), dump_json(ledger_json(ledger)));
  }
  return {ledger.entries.begin() + earlier, ledger.entries.end()};
}

Ledger verify_ledger(const BenchmarkFolder& folder, const std::string& earlier_head) {
  Json leaderboard = folder.published();
  const auto broken = [&](std::string message) {
    fail({.code = "ledger-broken",
          .file = folder.path_of(kLedgerFile),
          .message = std::move(message),
          .remedy = "Look at the repository's history, or ask its maintainer."});
  };
  if (!folder.ledger) broken("There is no ledger, so accesses are not reported.");
  if (!earlier_head.empty() && !folder.ledger->passes_through(earlier_head)) {
    broken(text("The chain never had the head {}: it was cut or rewritten.", earlier_head));
  }
  for (const Json& item : leaderboard["log"]) {
    const Json& hash = item.at("submission_sha256");
    if (hash.is_null() ||
        folder.ledger->admission(item.value("split", ""), hash.get<std::string>()))
      continue;
    broken(text("The leaderboard has a private result of {} with no access.",
                item.value("entry", "")));
  }
  return *folder.ledger;
}

}  // namespace voxtally
