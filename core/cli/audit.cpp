#include "hosting/curation/audit.hpp"

#include <memory>

#include "base/format.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace voxtally {
namespace {

struct AuditFlags {
  std::string benchmark;
  std::string private_folder;
};

void print_sizes(const Audit& audit) {
  std::vector<std::vector<std::string>> rows{{"split", "task", "group", "cases", "patients", ""}};
  for (const GroupSize& size : audit.sizes) {
    rows.push_back({size.split, size.task, size.group, formatted("{}", size.cases),
                    formatted("{}", size.patients), size.too_small ? "too small" : ""});
  }
  print_table(rows, 3);
}

void print_agreement(const Audit& audit) {
  std::vector<std::vector<std::string>> rows{
      {"split", "task", "read by all", "unanimous", "Fleiss' kappa", "to adjudicate"}};
  for (const auto& [split, task, agreement] : audit.readers) {
    rows.push_back({split, task, formatted("{}", agreement.complete_cases),
                    show_score(agreement.unanimous_share), show_score(agreement.fleiss_kappa),
                    formatted("{}", agreement.disputed.size())});
  }
  print_line();
  print_table(rows, 2);
}

void run_audit(const AuditFlags& flags, Runtime& runtime) {
  const Audit audit =
      audit_benchmark(BenchmarkFolder(flags.benchmark, flags.private_folder), runtime);
  print_sizes(audit);
  if (!audit.readers.empty()) print_agreement(audit);
}

}  // namespace

Command audit_command() {
  const auto flags = std::make_shared<AuditFlags>();
  return {.name = "audit",
          .summary = "Check a benchmark's data; the output is private",
          .examples = {"voxtally audit my-benchmark"},
          .arguments = {benchmark_argument(flags->benchmark),
                        private_argument(flags->private_folder), threads_argument()},
          .run = [flags](Runtime& runtime) { run_audit(*flags, runtime); }};
}

}  // namespace voxtally
