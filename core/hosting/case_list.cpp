#include "hosting/case_list.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/format.hpp"
#include "hosting/references.hpp"
#include "io/files/output.hpp"
#include "io/tables/csv.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kCasesHeader = "case_id\n";
constexpr std::string_view kFramesHeader = "case_id,frame_id\n";

}  // namespace

std::string case_list_path(const Split& split, const Task& task) {
  return formatted("{}/{}/cases.csv", split.id, task.id);
}

std::string case_list_csv(const Reference& reference) {
  const bool pooled = !reference.frames.empty();
  std::string list(pooled ? kFramesHeader : kCasesHeader);
  for (std::size_t index = 0; index < reference.case_ids.size(); ++index) {
    const std::string id = quote_cell(reference.case_ids[index]);
    if (!pooled) {
      list += id + '\n';
      continue;
    }
    // The order of the reference's rows may follow its labels.
    std::vector<std::string> frames = reference.frames[index];
    std::ranges::sort(frames);
    for (const std::string& frame : frames) list += formatted("{},{}\n", id, quote_cell(frame));
  }
  return list;
}

void require_case_list(const std::string& path) {
  require_replaceable(path, std::array{kCasesHeader, kFramesHeader});
}

CaseList::CaseList(const BenchmarkFolder& folder, const Split& split, const Task& task) {
  const File* file = folder.files.find(case_list_path(split, task));
  if (file == nullptr) {
    fail({.code = "no-case-list",
          .file = folder.path_of(case_list_path(split, task)),
          .message =
              formatted("The split {} has no public list of cases for {}.", split.id, task.id),
          .remedy = "The maintainer writes it with `voxtally release`."});
  }
  const CsvTable table(*file);
  const std::size_t case_column = table.id_column();
  const std::size_t frame_column = table.find("frame_id").value_or(case_column);
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    case_of_.emplace(table.cell(row, frame_column), table.cell(row, case_column));
  }
}

std::vector<std::string> CaseList::cases() const {
  std::set<std::string> ids;
  for (const auto& [frame, case_id] : case_of_) ids.insert(case_id);
  return {ids.begin(), ids.end()};
}

std::vector<std::string> CaseList::cases_of(std::span<const std::string> found) const {
  std::set<std::string> ids;
  for (const std::string& id : found) ids.insert(case_of_.contains(id) ? case_of_.at(id) : id);
  return {ids.begin(), ids.end()};
}

}  // namespace voxtally
