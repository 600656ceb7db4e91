// A receipt binds scores to the hashes of what they were computed from. It holds no path or time,
// so the browser and the command line write the same bytes.
#pragma once

#include <string>

#include "evaluation/evidence.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// `analysis` is what `analyse` gave for the evidence. Write the receipt with `dump_json`.
/// On a private split it has rounded aggregates only, and no hashes of single files. Its other
/// hashes are keyed, or null where the split has no key.
Json receipt_json(const Evidence& evidence, const Json& analysis);

/// The receipt's `tasks` without their scores. The evidence needs no tables. `keyed` is false for
/// plain hashes, which are for comparing and never for publishing.
Json receipt_inputs(const Evidence& evidence, bool keyed);

/// Throws an Error where the file is no receipt, or does not match its own hash.
Json read_receipt(const File& file);

}  // namespace voxtally
