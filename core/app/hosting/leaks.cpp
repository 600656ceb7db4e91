#include "app/hosting/leaks.hpp"

#include <map>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/csv.hpp"
#include "io/images.hpp"
#include "io/paths.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kMostListed = 50;

/// Remembers the split in which each value of each kind was first seen.
class Sightings {
 public:
  void add(const std::string& kind, const Task& task, std::span<const std::string> values,
           const Split& split) {
    for (const std::string& value : values) {
      const Split* first = first_.try_emplace({kind, task.dataset, value}, &split).first->second;
      if (first == &split || value.empty()) continue;
      shared_[text("The splits {} and {} share the {}", first->id, split.id, kind)].insert(value);
    }
  }

  void report(Diagnostics& diagnostics) const {
    for (const auto& [what, values] : shared_) {
      const std::vector<std::string> listed(values.begin(), values.end());
      diagnostics.add({.code = "split-leak",
                       .message = text("{} {}.", what, list_some(listed, kMostListed)),
                       .remedy = "Keep each in one split."});
    }
  }

 private:
  std::map<std::array<std::string, 3>, const Split*> first_;
  std::map<std::string, std::set<std::string>> shared_;
};

void report_shared_ids(const DataRules& rules, std::span<const OpenSplit> splits,
                       Diagnostics& diagnostics) {
  Sightings sightings;
  for (const auto& [split, tasks] : splits) {
    for (const auto& open : tasks) {
      sightings.add("case", open->task, open->cohort.case_ids, *split);
      if (!open->task.patient.empty())
        sightings.add("patient", open->task, open->cohort.patients, *split);
      for (const std::string& column : rules.disjoint) {
        sightings.add(column, open->task, case_column(*open, column), *split);
      }
    }
  }
  sightings.report(diagnostics);
}

/// Two cases with nothing to mark have the same mask, and that is no leak.
bool is_blank_mask(const File& file) {
  Diagnostics ignored;
  bool blank = false;
  ignored.attempt(
      [&] { blank = read_mask(Source{.files = {file}}, file, ignored).regions.empty(); });
  return blank;
}

void report_identical_files(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                            Workbench& workbench) {
  std::map<std::string, std::pair<const Split*, std::string>> first_seen;
  for (const auto& [split, tasks] : splits) {
    for (const auto& open : tasks) {
      std::vector<File> files = folder.data_of(*split).at(images_path(*split, open->task)).files;
      for (const Input& input : open->reference->inputs) {
        // Detached headers are alike wherever the grids are.
        if (!has_extension(input.file.path, {".mhd", ".nhdr", ".hdr"})) files.push_back(input.file);
      }
      std::vector<std::string> hashes(files.size());
      workbench.pool.for_each(files.size(),
                              [&](std::size_t at) { hashes[at] = hash_file(files[at]); });
      for (std::size_t at = 0; at < files.size(); ++at) {
        const auto& [first, name] =
            first_seen.try_emplace(hashes[at], split, files[at].name).first->second;
        if (first == split || is_blank_mask(files[at])) continue;
        workbench.diagnostics.add(
            {.code = "split-leak",
             .file = files[at].name,
             .message = text("It is identical to {}, in the split {}.", name, first->id),
             .remedy = "Remove one of the two."});
      }
    }
  }
}

void report_private_rows(const OpenTask& shown, const OpenTask& hidden, Diagnostics& diagnostics) {
  if (&shown.task != &hidden.task || !shown.files.metadata) return;
  const CsvTable table(*shown.files.metadata);
  const CaseFinder own(*shown.reference);
  const CaseFinder held_out(*hidden.reference);
  std::vector<std::string> ids;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string_view id = table.cell(row, 0);
    if (held_out.find(id) && !own.find(id)) ids.emplace_back(id);
  }
  if (ids.empty()) return;
  diagnostics.add(
      {.code = "split-leak",
       .file = table.file_name(),
       .message = text("This public file has rows of private cases: {}.", list_some(ids)),
       .remedy = "Keep those rows in the private metadata alone."});
}

}  // namespace

void report_leaks(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                  Workbench& workbench) {
  report_shared_ids(folder.benchmark.hosting.audit, splits, workbench.diagnostics);
  report_identical_files(folder, splits, workbench);
  std::vector<const OpenTask*> shown;
  std::vector<const OpenTask*> hidden;
  for (const auto& [split, tasks] : splits) {
    if (split->is_private() && has_references(folder.benchmark, folder.files, *split)) {
      workbench.diagnostics.add(
          {.code = "split-leak",
           .file = folder.path,
           .message = text("The public folder has references of the private split {}.", split->id),
           .remedy = "Keep them in the private folder alone."});
    }
    for (const auto& open : tasks) (split->is_private() ? hidden : shown).push_back(open.get());
  }
  for (const OpenTask* first : shown) {
    for (const OpenTask* second : hidden)
      report_private_rows(*first, *second, workbench.diagnostics);
  }
}

}  // namespace voxtally
