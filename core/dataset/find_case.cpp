#include "dataset/find_case.hpp"

#include <algorithm>

namespace voxtally {

std::optional<std::size_t> find_case(std::span<const std::string> ascending,
                                     const std::string& id) {
  // Only a guess, so it may come from another list: both sides usually have the same ids.
  thread_local std::size_t last = 0;
  for (const std::size_t guess : {last, last + 1}) {
    if (guess < ascending.size() && ascending[guess] == id) return last = guess;
  }
  const auto found = std::ranges::lower_bound(ascending, id);
  if (found == ascending.end() || *found != id) return std::nullopt;
  return last = found - ascending.begin();
}

}  // namespace voxtally
