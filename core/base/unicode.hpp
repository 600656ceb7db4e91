// Comparing names that people type in any script.
#pragma once

#include <string>
#include <string_view>

namespace voxtally {

/// Unicode's NFKC_Casefold of UTF-8 text, without spaces, punctuation and invisible characters.
std::string folded_name(std::string_view name);

/// The same with its punctuation, so that A+ and A- differ, and with one space between words.
std::string folded_text(std::string_view text);

/// Whether two names differ only in letter case, normalisation form, spacing and punctuation.
inline bool same_name(std::string_view left, std::string_view right) {
  return folded_name(left) == folded_name(right);
}

}  // namespace voxtally
