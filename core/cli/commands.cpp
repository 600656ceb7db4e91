#include "cli/commands.hpp"

namespace voxtally {

std::vector<Command> all_commands() {
  return {
      compare_command(),
      score_command(),
      rank_command(),
      describe_command(),
  };
}

}  // namespace voxtally
