#include "hosting/ledger/access.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "hosting/ciphertext.hpp"
#include "hosting/leaderboard.hpp"
#include "hosting/ledger/admitted.hpp"
#include "hosting/ledger/check.hpp"
#include "hosting/release.hpp"
#include "io/files/output.hpp"

namespace voxtally {
namespace {

[[noreturn]] void refuse(const Submission& submission, std::string message, std::string remedy) {
  fail({.code = "access-refused",
        .file = submission.path,
        .message = std::move(message),
        .remedy = std::move(remedy)});
}

void enforce_quota(const BenchmarkFolder& folder, const Ledger& ledger, const LedgerEntry& request,
                   const Submission& submission) {
  const Quota& quota = folder.benchmark.hosting.quota;
  const bool per_team = quota.per == "team";
  const std::vector<Release> releases = read_releases(folder);
  const auto spent = std::ranges::count_if(ledger.entries, [&](const LedgerEntry& entry) {
    return entry.type == kAccess && entry.split == request.split &&
           counts_towards_quota(releases, entry.release, entry.split) &&
           (!per_team || same_name(entry.team, request.team));
  });
  if (quota.accesses == 0 || static_cast<std::size_t>(spent) < quota.accesses) return;
  refuse(submission,
         formatted("{} has spent its quota on the split {}: {} of {}.",
                   per_team ? formatted("The team '{}'", request.team) : "The benchmark",
                   request.split, spent, quota.accesses),
         "Wait for a release with new cases.");
}

/// The other entries that hold the same ciphertext, in armour or not.
std::vector<Submission> holders_of_ciphertext(const BenchmarkFolder& folder,
                                              const Submission& submission, const Split& split) {
  std::vector<Submission> holders;
  const File* sealed = sealed_predictions(submission, split);
  if (sealed == nullptr) return holders;
  const std::string hash = ciphertext_sha256(*sealed);
  for (const std::string& id : submission_ids(folder)) {
    if (id == submission.id) continue;
    Diagnostics().attempt([&] {
      const Submission other = open_submission(folder, id);
      const File* theirs = sealed_predictions(other, split);
      if (theirs != nullptr && ciphertext_sha256(*theirs) == hash) holders.push_back(other);
    });
  }
  return holders;
}

[[noreturn]] void refuse_copy(const Submission& submission, const Split& split,
                              const std::string& owner) {
  refuse(submission, formatted("Its predictions for {} are those of '{}'.", split.id, owner),
         "Submit your own predictions. If these are yours, encrypt them again with your manifest.");
}

/// The log is public and the predictions are not, so only the codes of their problems are given.
void require_valid(const BenchmarkFolder& folder, const Submission& submission, const Split& split,
                   Runtime& runtime) {
  const File* sealed = sealed_predictions(submission, split);
  if (sealed != nullptr && !is_age_file(*sealed)) {
    refuse(submission, formatted("{} is not a file that age wrote.", sealed->path),
           "Encrypt the predictions with age.");
  }
  if (sealed != nullptr && decrypted_path(folder, submission, split).empty()) {
    runtime.diagnostics.warn(
        {.code = "not-decrypted",
         .file = sealed->name,
         .message = "It is admitted unchecked, and spends the access even if it is broken.",
         .remedy = "Decrypt predictions to the private folder before you record them."});
    return;
  }
  try {
    check_private_predictions(folder, split,
                              present_predictions(folder, submission, split, nullptr),
                              submission.manifest.team, runtime.pool);
  } catch (const Error& error) {
    if (error.problems().front().code == "not-decrypted") throw;
    std::set<std::string> codes;
    for (const Problem& problem : error.problems()) {
      if (problem.severity == Severity::kError) codes.insert(problem.code);
    }
    refuse(submission,
           formatted("Its predictions for {} are not valid ({}), so no access was spent.", split.id,
                     join(std::vector(codes.begin(), codes.end()), ", ")),
           "`voxtally check` on the unencrypted files lists the problems.");
  }
}

void admit(const BenchmarkFolder& folder, const std::string& id, const LedgerEntry& stamp,
           Ledger& ledger, Runtime& runtime) {
  const Submission submission = open_submission(folder, id);
  bool entered = false;
  for (const Split& split : folder.benchmark.splits) {
    if (!split.is_private() || submission_sha256(folder, submission, split).empty()) continue;
    entered = true;
    if (auto entry = request_access(folder, ledger, submission, split)) {
      require_valid(folder, submission, split, runtime);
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
  for (const LedgerEntry* earlier : ledger.accesses_of(submission.id)) {
    if (same_name(earlier->team, request.team)) continue;
    refuse(submission,
           formatted("The entry belongs to the team '{}', and its manifest names '{}'.",
                     earlier->team, request.team),
           "Restore the team's name, or submit under an id of your own.");
  }
  if (const LedgerEntry* earlier = ledger.admission(split.id, request.submission_sha256)) {
    if (earlier->submission == submission.id) return std::nullopt;
    refuse_copy(submission, split, earlier->submission);
  }
  for (const Submission& holder : holders_of_ciphertext(folder, submission, split)) {
    if (present_access(folder, ledger, holder, split)) refuse_copy(submission, split, holder.id);
  }
  if (request.team.empty()) {
    refuse(submission, "The manifest names no team.", "Declare `team` in submission.json.");
  }
  if (folder.benchmark.hosting.require_reproduction && request.reproducer.empty()) {
    refuse(submission, "Nobody outside the team has reproduced the result.",
           "Once someone has, name them under `reproduced_by` in submission.json.");
  }
  enforce_quota(folder, ledger, request, submission);
  return request;
}

void require_own_ciphertext(const BenchmarkFolder& folder, const Submission& submission,
                            const Split& split) {
  if (folder.ledger && present_access(folder, *folder.ledger, submission, split) != nullptr) return;
  for (const Submission& holder : holders_of_ciphertext(folder, submission, split)) {
    refuse_copy(submission, split, holder.id);
  }
}

std::vector<LedgerEntry> record_accesses(const std::string& benchmark,
                                         const std::string& private_folder,
                                         std::span<const std::string> submissions,
                                         const std::string& approver, const std::string& date,
                                         Runtime& runtime) {
  const FolderLock lock(folder_of_benchmark(benchmark));
  const BenchmarkFolder folder(benchmark, private_folder);
  read_leaderboard(folder);  // It checks that the ledger has lost no entry.
  require_released_rules(folder, read_releases(folder));
  Ledger ledger = folder.ledger.value_or(Ledger{.benchmark = folder.benchmark.id});
  const auto earlier = static_cast<std::ptrdiff_t>(ledger.entries.size());
  LedgerEntry stamp{.type = std::string(kRebuild),
                    .date = date_or_today(date),
                    .release = folder.benchmark.release,
                    .approver = approver};

  Diagnostics diagnostics;
  for (const std::string& id : submissions) {
    diagnostics.attempt([&] { admit(folder, id, stamp, ledger, runtime); });
  }
  diagnostics.throw_if_errors();
  for (const Split& split : folder.benchmark.splits) {
    const auto added = std::span(ledger.entries).subspan(earlier);
    if (!split.is_private() || std::ranges::count(added, split.id, &LedgerEntry::split)) continue;
    stamp.split = split.id;
    ledger.append(stamp);
  }
  keep_admitted(folder, ledger);
  if (std::ssize(ledger.entries) > earlier) {
    write_atomically(folder.path_of(kLedgerFile), ledger_json(ledger));
  }
  return {ledger.entries.begin() + earlier, ledger.entries.end()};
}

Ledger verify_ledger(const BenchmarkFolder& folder, const std::string& earlier_head) {
  const Leaderboard leaderboard = read_leaderboard(folder);
  const auto broken = [&](std::string message) {
    fail({.code = "ledger-broken",
          .file = folder.path_of(kLedgerFile),
          .message = std::move(message),
          .remedy = "Look at the repository's history, or ask its maintainer."});
  };
  if (!folder.ledger) broken("There is no ledger, so accesses are not reported.");
  if (!earlier_head.empty() && !folder.ledger->passes_through(earlier_head)) {
    broken(formatted("The chain never had the head {}: it was cut or rewritten.", earlier_head));
  }
  for (const LogItem& item : leaderboard.log) {
    const std::string& hash = item.submission_sha256;
    if (hash.empty() || folder.ledger->admission(item.split, hash)) continue;
    broken(formatted("The leaderboard has a private result of {} with no access.", item.entry));
  }
  return *folder.ledger;
}

}  // namespace voxtally
