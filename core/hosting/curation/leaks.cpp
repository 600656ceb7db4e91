#include <map>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/case_files.hpp"
#include "hosting/curation/findings.hpp"
#include "io/files/paths.hpp"
#include "io/images/images.hpp"
#include "io/tables/csv.hpp"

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
      shared_[formatted("The splits {} and {} share the {}", first->id, split.id, kind)].insert(
          value);
    }
  }

  void report(Diagnostics& diagnostics) const {
    for (const auto& [what, values] : shared_) {
      const std::vector<std::string> listed(values.begin(), values.end());
      diagnostics.add({.code = "split-leak",
                       .message = formatted("{} {}.", what, list_some(listed, kMostListed)),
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
      if (open->cohort.names_patients)
        sightings.add("patient", open->task, open->cohort.patients, *split);
      for (const std::string& column : rules.disjoint) {
        sightings.add(column, open->task, case_column(*open, column), *split);
      }
    }
  }
  sightings.report(diagnostics);
}

/// Two cases with nothing to mark have the same mask, and that is no leak.
bool is_blank(const File& file) {
  Diagnostics ignored;
  bool blank = false;
  ignored.attempt([&] {
    if (is_companion_file(file.path)) {
      blank = read_whole(file, file.size).find_first_not_of('\0') == std::string::npos;
    } else {
      // A table with no rows lists no lesion.
      blank = is_table_file(file.path)
                  ? CsvTable(file).row_count() == 0
                  : read_mask(Source{.files = {file}}, file, ignored).regions.empty();
    }
  });
  return blank;
}

/// By hash: the references and images with that content, and their splits.
using Contents = std::map<std::string, std::vector<std::pair<const Split*, File>>>;

Contents contents_of(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                     ThreadPool& pool) {
  Contents contents;
  for (const auto& [split, tasks] : splits) {
    for (const auto& open : tasks) {
      std::vector<File> files = folder.data_of(*split).at(images_path(*split, open->task)).files;
      for (const Input& input : open->reference->inputs) {
        // Detached headers are alike wherever the grids are.
        if (!has_extension(input.file.path, {".mhd", ".nhdr", ".hdr"})) files.push_back(input.file);
      }
      std::vector<std::string> hashes(files.size());
      pool.for_each(files.size(), [&](std::size_t at) { hashes[at] = hash_file(files[at]); });
      for (std::size_t at = 0; at < files.size(); ++at) {
        contents[hashes[at]].emplace_back(split, std::move(files[at]));
      }
    }
  }
  return contents;
}

}  // namespace

void report_leaks(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                  Runtime& runtime) {
  report_shared_ids(folder.benchmark.hosting.audit, splits, runtime.diagnostics);
  for (const auto& [hash, copies] : contents_of(folder, splits, runtime.pool)) {
    const auto& [first_split, first] = copies.front();
    for (const auto& [split, file] : copies) {
      if (split == first_split || is_blank(file)) continue;
      runtime.diagnostics.add({.code = "split-leak",
                               .file = file.name,
                               .message = formatted("It is identical to {}, in the split {}.",
                                                    first.name, first_split->id),
                               .remedy = "Remove one of the two."});
    }
  }
}

std::size_t count_public_copies(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                                ThreadPool& pool) {
  const auto is_private = [](const OpenSplit& open) { return open.split->is_private(); };
  if (std::ranges::none_of(splits, is_private)) return 0;
  std::size_t count = 0;
  for (const auto& [hash, copies] : contents_of(folder, splits, pool)) {
    const bool straddles =
        copies.size() == 2 && copies[0].first->is_private() != copies[1].first->is_private();
    if (straddles && !is_blank(copies[0].second)) ++count;
  }
  return count;
}

}  // namespace voxtally
