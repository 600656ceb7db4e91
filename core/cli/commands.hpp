// The subcommands, each defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace voxtally {

Command compare_command();
Command score_command();
Command rank_command();
Command check_command();
Command verify_command();
Command merge_command();
Command init_command();
Command split_command();
Command audit_command();
Command release_command();
Command ledger_command();
Command leaderboard_command();
Command site_command();
Command describe_command();

}  // namespace voxtally
