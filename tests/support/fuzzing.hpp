// What the fuzz targets share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "image/mask.hpp"

namespace voxtally::fuzzing {

inline std::string input(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "Not true: %s\n", claim);
  std::abort();
}

/// Bad input may only throw an Error that says what is wrong. True where nothing was thrown.
template <class Action>
bool accepts(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    for (const Problem& problem : error.problems()) {
      require(!problem.code.empty() && !problem.message.empty(), "a problem explains itself");
    }
    return false;
  }
}

inline void require_well_formed(const Region& region, const Grid& grid) {
  for (std::size_t index = 0; index < region.size(); ++index) {
    const Run& run = region[index];
    require(
        run.begin < run.end && run.end <= grid.shape[0] && run.row < grid.shape[1] * grid.shape[2],
        "a run lies in its grid");
    if (index == 0) continue;
    const Run& last = region[index - 1];
    require(last.row < run.row || (last.row == run.row && last.end < run.begin),
            "runs ascend and do not touch");
  }
}

}  // namespace voxtally::fuzzing
