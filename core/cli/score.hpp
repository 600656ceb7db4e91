// The arguments that `score` and `merge` share.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/results.hpp"
#include "voxtally/voxtally.hpp"

namespace voxtally {

struct ScoreFlags {
  std::string benchmark{};
  std::string submission{};
  ScoreOptions options{};
  ResultPaths results{};
};

void add_score_arguments(Command& command, ScoreFlags& flags);

}  // namespace voxtally
