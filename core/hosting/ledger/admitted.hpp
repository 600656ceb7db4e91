// Copies of what each access admitted, so that a team's later files cannot take its score away.
//
// `admitted/SHA256/` has the manifest and the predictions as they were sent. What was read from the
// private folder is kept at the same path within that.
#pragma once

#include <optional>

#include "hosting/submissions.hpp"

namespace voxtally {

/// Copies the files of every submission that `ledger` has admitted as it now stands.
void keep_admitted(const BenchmarkFolder& folder, const Ledger& ledger);

/// Nothing where there is no copy, or the benchmark no longer accepts it.
std::optional<Manifest> admitted_manifest(const BenchmarkFolder& folder, const LedgerEntry& access);

/// Nothing where there is no copy. Throws an Error where it is encrypted and has not been opened.
std::optional<Source> admitted_predictions(const BenchmarkFolder& folder,
                                           const LedgerEntry& access);

/// The predictions that `access` admitted or, with none, would. Once a decrypted copy is kept it
/// alone counts, since nothing shows which ciphertext a later file in the private folder came from.
Source present_predictions(const BenchmarkFolder& folder, const Submission& submission,
                           const Split& split, const LedgerEntry* access);

/// The access that admitted the submission's present predictions for the split, or null.
const LedgerEntry* present_access(const BenchmarkFolder& folder, const Ledger& ledger,
                                  const Submission& submission, const Split& split);

}  // namespace voxtally
