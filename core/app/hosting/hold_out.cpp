#include "app/hosting/hold_out.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "app/hosting/references.hpp"
#include "base/format.hpp"
#include "io/csv.hpp"
#include "io/output.hpp"
#include "stats/balanced_split.hpp"

namespace voxtally {
namespace {

using Values = std::vector<std::string>;
/// For each case of a task, whether it is held out.
using Sides = std::vector<bool>;

[[noreturn]] void cannot_split(std::string message, std::string remedy) {
  fail({.code = "cannot-split", .message = std::move(message), .remedy = std::move(remedy)});
}

/// Joins the patients that share a video or the like. The least name stands for all.
class Ties {
 public:
  std::string root(std::string name) {
    while (parents_.contains(name)) name = parents_[name];
    return name;
  }

  void join(const std::string& first, const std::string& second) {
    const Values roots{root(first), root(second)};
    if (roots[0] != roots[1]) parents_[std::ranges::max(roots)] = std::ranges::min(roots);
  }

 private:
  std::map<std::string, std::string> parents_;
};

Ties tie_patients(const OpenTasks& tasks, const Values& disjoint) {
  Ties ties;
  for (const auto& open : tasks) {
    for (const std::string& column : disjoint) {
      const Values values = case_column(*open, column);
      for (std::size_t row = 0; row < values.size(); ++row) {
        if (values[row].empty()) continue;
        ties.join(open->cohort.patients[row], text("{}\n{}", column, values[row]));
      }
    }
  }
  return ties;
}

/// A task's id, or that and "\nCOLUMN=value": all that a case is counted under.
std::vector<Values> strata_of(const OpenTask& open, const Values& columns) {
  std::vector<Values> strata(open.cohort.case_ids.size(), Values{open.task.id});
  for (const std::string& column : columns) {
    const Values values = case_column(open, column);
    for (std::size_t row = 0; row < values.size(); ++row) {
      strata[row].push_back(text("{}\n{}={}", open.task.id, column, values[row]));
    }
  }
  return strata;
}

Values balanced_columns(const Benchmark& benchmark, const HoldOutOptions& options) {
  Values columns = options.balance.empty() ? benchmark.hosting.audit.balance : options.balance;
  if (!columns.empty()) return columns;
  for (const Task& task : benchmark.tasks) {
    if (!task.site.empty() && std::ranges::count(columns, task.site) == 0)
      columns.push_back(task.site);
  }
  return columns;
}

struct Assignment {
  /// One for each task.
  std::vector<Sides> sides{};
  std::vector<SplitCount> counts{};
};

std::vector<SplitCount> count_sides(std::span<const stats::SplitUnit> units,
                                    const Sides& held_out) {
  std::map<std::string, SplitCount> by_stratum;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    for (const Values& strata : units[unit].cases) {
      for (const std::string& stratum : strata) {
        ++(held_out[unit] ? by_stratum[stratum].held_out : by_stratum[stratum].kept);
      }
    }
  }
  std::vector<SplitCount> counts;
  for (const auto& [stratum, count] : by_stratum) {
    const std::size_t end = stratum.find('\n');
    const bool whole_task = end == std::string::npos;
    if (whole_task && std::min(count.kept, count.held_out) == 0) {
      cannot_split(text("The task {} would have no case on one side.", stratum),
                   "Give another --share, or add patients.");
    }
    counts.push_back({stratum.substr(0, end), whole_task ? "all" : stratum.substr(end + 1),
                      count.kept, count.held_out});
  }
  return counts;
}

Assignment assign(const Benchmark& benchmark, const OpenTasks& tasks,
                  const HoldOutOptions& options) {
  const Values columns = balanced_columns(benchmark, options);
  require_columns(tasks, columns);
  require_columns(tasks, benchmark.hosting.audit.disjoint);
  Ties ties = tie_patients(tasks, benchmark.hosting.audit.disjoint);
  std::map<std::string, std::size_t> positions;
  std::vector<stats::SplitUnit> units;
  for (const auto& open : tasks) {
    std::vector<Values> strata = strata_of(*open, columns);
    for (std::size_t row = 0; row < strata.size(); ++row) {
      const auto [unit, added] =
          positions.try_emplace(ties.root(open->cohort.patients[row]), units.size());
      if (added) units.push_back({unit->first});
      units[unit->second].cases.push_back(std::move(strata[row]));
    }
  }
  const Sides held_out = stats::balanced_split(units, options.share, options.seed);
  Assignment assignment{.counts = count_sides(units, held_out)};
  for (const auto& open : tasks) {
    Sides& sides = assignment.sides.emplace_back();
    for (const std::string& patient : open->cohort.patients) {
      sides.push_back(held_out[positions[ties.root(patient)]]);
    }
  }
  return assignment;
}

/// All changes to the files, gathered so that a bad table stops them before the first.
class Moves {
 public:
  Moves(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {}

  void add_task(const OpenTask& open, const Sides& sides, std::span<const File> images) {
    const CaseFinder finder(*open.reference);
    // What belongs to no case may tell of any, so it does not stay public.
    const auto is_held_out = [&](std::string_view id) {
      const auto position = finder.find(id);
      return !position || sides[*position];
    };
    if (open.files.metadata) divide(*open.files.metadata, true, is_held_out);
    std::set<std::string> kept;
    for (const Input& input : open.reference->inputs) {
      const bool has_many_cases = is_table_file(input.file.path) && !finder.find(input.key);
      if (has_many_cases) divide(input.file, false, is_held_out);
      if (has_many_cases || !is_held_out(input.key)) kept.insert(input.file.name);
    }
    for (const File& file : open.files.reference.files) {
      if (!kept.contains(file.name)) moved_.push_back(file);
    }
    for (const File& image : images) {
      if (is_held_out(image.path)) moved_.push_back(image);
    }
  }

  void apply() const {
    for (const auto& [path, halves] : tables_) write_atomically(destination(path), halves[1]);
    for (const File& file : moved_)
      write_atomically(destination(file.name), read_whole(file, file.size));
    for (const auto& [path, halves] : tables_) write_atomically(path, halves[0]);
    for (const File& file : moved_) remove_with_empty_folders(file.name);
  }

 private:
  [[nodiscard]] std::string destination(const std::string& path) const {
    return to_ + path.substr(from_.size());
  }

  static void remove_with_empty_folders(std::filesystem::path path) {
    std::filesystem::remove(path);
    std::error_code not_empty;
    do {
      path = path.parent_path();
    } while (!std::filesystem::is_symlink(path) && std::filesystem::remove(path, not_empty));
  }

  void divide(const File& file, bool id_first,
              const std::function<bool(std::string_view)>& is_held_out) {
    const CsvTable table(file);
    const std::size_t width = table.header().size();
    const auto line = [&](const auto& cell) {
      std::string cells;
      for (std::size_t at = 0; at < width; ++at)
        cells += quote_cell(cell(at)) + (at + 1 < width ? ',' : '\n');
      return cells;
    };
    std::array<std::string, 2>& halves = tables_[file.name];
    halves.fill(line([&](std::size_t at) { return table.header()[at]; }));
    const std::size_t id_column = id_first ? 0 : table.id_column();
    for (std::size_t row = 0; row < table.row_count(); ++row) {
      halves[is_held_out(table.cell(row, id_column)) ? 1 : 0] +=
          line([&](std::size_t at) { return table.cell(row, at); });
    }
  }

  std::string from_;
  std::string to_;
  /// By path: the rows that are kept, and those that are held out.
  std::map<std::string, std::array<std::string, 2>> tables_;
  std::vector<File> moved_;
};

void declare_test_split(const BenchmarkFolder& folder, const Split& development,
                        const Split& test) {
  Json definition = read_json(*folder.files.find(kBenchmarkFile));
  Json& splits = definition["splits"];
  if (splits.empty()) splits.push_back({{"id", development.id}, {"title", development.title}});
  splits.push_back({{"id", test.id},
                    {"title", test.title},
                    {"role", test.role},
                    {"visibility", test.visibility}});
  write_atomically(folder.path_of(kBenchmarkFile), definition.dump(2) + '\n');
}

void require_movable(const BenchmarkFolder& folder, const Split& development, const Split& test) {
  if (development.id == test.id || development.is_private() || folder.has_labels(test)) {
    cannot_split(
        text("The split {} has references already.", test.id),
        "To split anew, start from a folder with all cases in a public development split.");
  }
  require_labels(folder, development);
  for (const Task& task : folder.benchmark.tasks) {
    if (!task.data.contains(development.id) && !task.data.contains(test.id)) continue;
    cannot_split(text("The task {} gives its own paths under `data`.", task.id),
                 text("Put its files in {}/{}/, and remove `data`.", development.id, task.id));
  }
}

}  // namespace

std::vector<SplitCount> hold_out(const BenchmarkFolder& folder, const HoldOutOptions& options,
                                 Workbench& workbench) {
  const Benchmark& benchmark = folder.benchmark;
  const Split& development = usual_split(benchmark);
  const auto declared = std::ranges::find(benchmark.splits, "test", &Split::role);
  const bool is_new = declared == benchmark.splits.end();
  const Split test = is_new ? Split{"test", "Held-out test", "test", "private"} : *declared;
  require_movable(folder, development, test);
  const OpenTasks tasks = open_references(folder, development, workbench);
  Assignment assignment = assign(benchmark, tasks, options);

  Moves moves(folder.files.at(development.id).name,
              text("{}/{}", test.is_private() ? folder.private_path : folder.path, test.id));
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    moves.add_task(*tasks[at], assignment.sides[at],
                   folder.files.at(images_path(development, tasks[at]->task)).files);
  }
  if (is_new) declare_test_split(folder, development, test);
  moves.apply();
  return std::move(assignment.counts);
}

}  // namespace voxtally
