#include "cli/command.hpp"

#include "stats/settings.hpp"

namespace voxtally {

Argument threads_argument(int& threads) {
  return {.name = "--threads",
          .value_name = "N",
          .help = "Threads to use; one a processor by default. Results do not depend on it",
          .target = &threads,
          .highest = 256};
}

Argument bootstrap_argument(std::optional<int>& draws) {
  return {.name = "--bootstrap",
          .value_name = "N",
          .help = "Draws behind each interval; 2000 by default, 0 for none",
          .target = &draws,
          .highest = kMostDraws};
}

Argument by_argument(std::vector<std::string>& by) {
  return {"--by", "COLUMN",
          "Also score by a metadata column (sex), its bins (age:40,60) or a crossing ('sex*site'); "
          "may repeat",
          &by};
}

}  // namespace voxtally
