#include "cli/commands.hpp"

namespace voxtally {

std::vector<Command> all_commands() {
  return {
      compare_command(), score_command(),    rank_command(),   check_command(),
      verify_command(),  merge_command(),    init_command(),   split_command(),
      audit_command(),   release_command(),  ledger_command(), leaderboard_command(),
      site_command(),    describe_command(),
  };
}

}  // namespace voxtally
