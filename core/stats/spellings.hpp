// One value of metadata, however it was typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace voxtally::stats {

/// Whether a cell is empty or holds `NA` or its kin. `None` is Python's, while `none` is an answer.
bool is_missing_value(std::string_view cell);

/// Missing values become empty. Values that differ only in letter case or spacing all take the
/// commonest of their spellings.
std::vector<std::string> unify_spellings(std::vector<std::string> values);

}  // namespace voxtally::stats
