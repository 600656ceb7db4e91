// Who may use the private labels: quotas, reproduction, and the ledger entries that record it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/submissions.hpp"

namespace voxtally {

/// The access that new predictions need, without its date and approver. Nothing where the
/// submission has none for the split, or the ledger has admitted them before. Throws an Error where
/// the benchmark's rules refuse it.
std::optional<LedgerEntry> request_access(const BenchmarkFolder& folder, const Ledger& ledger,
                                          const Submission& submission, const Split& split);

/// Throws an Error where another entry holds the same encrypted predictions in any form, unless
/// the ledger has admitted them for this one.
void require_own_ciphertext(const BenchmarkFolder& folder, const Submission& submission,
                            const Split& split);

/// Appends an access for each of the submissions' new predictions, and a rebuild for each private
/// split that has none, and returns these entries. Where any is refused, nothing is written.
/// Predictions that can be read are checked first, and no message quotes them.
std::vector<LedgerEntry> record_accesses(const std::string& benchmark,
                                         const std::string& private_folder,
                                         std::span<const std::string> submissions,
                                         const std::string& approver, const std::string& date,
                                         Runtime& runtime);

/// The ledger, whose chain was checked as the folder was opened. Throws an Error where there is
/// none, where it does not continue the leaderboard's or `earlier_head` (which may be empty), or
/// where the leaderboard has a private result that no access admitted.
Ledger verify_ledger(const BenchmarkFolder& folder, const std::string& earlier_head);

}  // namespace voxtally
