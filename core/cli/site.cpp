#include <memory>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "hosting/publish/publish.hpp"

namespace voxtally {
namespace {

struct SiteFlags {
  std::vector<std::string> benchmarks;
  std::string out = "site";
  std::string app;
};

void run_site(const SiteFlags& flags, Runtime& runtime) {
  const std::string app = flags.app.empty() ? resource_path("site") : flags.app;
  const std::vector<std::string> ids = write_site(flags.benchmarks, app, flags.out, runtime);
  print_line(formatted("Wrote {} with {}.", flags.out, join(ids, ", ")));
}

}  // namespace

Command site_command() {
  const auto flags = std::make_shared<SiteFlags>();
  return {.name = "site",
          .summary = "Write the static site for one or more benchmarks",
          .examples = {"voxtally site my-benchmark --out site"},
          .arguments = {{"BENCHMARK", "", "A benchmark's folder, or a folder of them",
                         &flags->benchmarks, true},
                        {"--out", "FOLDER", "Where to write it; site by default", &flags->out},
                        {"--app", "FOLDER", "The built app, in place of the installed one",
                         &flags->app},
                        threads_argument()},
          .run = [flags](Runtime& runtime) { run_site(*flags, runtime); }};
}

}  // namespace voxtally
