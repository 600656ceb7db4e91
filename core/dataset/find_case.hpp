// Finding a case among ascending ids.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>

namespace voxtally {

inline std::optional<std::size_t> find_case(std::span<const std::string> ids,
                                            const std::string& id) {
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) return std::nullopt;
  return found - ids.begin();
}

}  // namespace voxtally
