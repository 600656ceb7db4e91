// Which cases and classes an imported board is ranked on, and what an entry gets where it has no
// value. With no references, only the metadata and the entries can tell what there is to score.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "hosting/publish/imported_models.hpp"

namespace voxtally {

/// Nothing where the task has no metadata.
using ListedCases = std::optional<std::set<std::string>>;

ListedCases listed_cases(const std::optional<File>& metadata,
                         std::span<const ImportedEntry> entries);

/// Fails the entries that spell the cases otherwise than the rest, or share no value with them.
/// With `common`, a value must be shared with all.
void fail_strangers(const Task& task, const ListedCases& listed, bool common,
                    std::span<ImportedEntry> entries);

/// Removes the cases that the metadata does not list, unless all entries have them.
void drop_unlisted(const Task& task, const ListedCases& listed, std::span<ImportedEntry> entries,
                   Diagnostics& warnings);

/// Gives an entry the worst score wherever another has a value and it has none.
void fill_with_worst(const Task& task, std::span<ImportedEntry> entries, Diagnostics& warnings);

}  // namespace voxtally
