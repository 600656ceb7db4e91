#include "evaluation/describe.hpp"

#include <cstdio>

#include "cli/command.hpp"

namespace voxtally {

Command describe_command() {
  return {
      .name = "describe",
      .summary = "List each kind of task with its options and metrics, as JSON",
      .examples = {"voxtally describe"},
      .run = [](Runtime& /*runtime*/) { std::fputs(dump_json(describe_kinds()).c_str(), stdout); }};
}

}  // namespace voxtally
