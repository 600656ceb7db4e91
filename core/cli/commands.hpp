// The subcommands, each defined in the file of its name.
#pragma once

#include <vector>

#include "cli/command.hpp"

namespace voxtally {

Command compare_command();
Command score_command();
Command rank_command();
Command describe_command();

/// In the order of `--help`.
std::vector<Command> all_commands();

}  // namespace voxtally
