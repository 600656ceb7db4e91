// Where lesions lie, from what a reference may hold beside its label maps: region maps in a folder
// `regions`, and a table `lesions.csv`.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/case_files.hpp"
#include "io/tables/csv.hpp"
#include "tasks/detection/lesions.hpp"

namespace voxtally::detection {

/// Whether a reference's file says where lesions lie, rather than what they are.
bool describes_locations(const File& file);

class Locations {
 public:
  /// Both arguments outlive it. Throws an Error where the table's structure or the option
  /// `region_names` is wrong.
  Locations(const Source& reference, const ReadContext& context);

  /// Adds the files that it reads to the side's inputs, and checks the table's cases against it.
  void join(CaseIndex& reference) const;

  /// Gives each lesion its location and, where the table has one, its diameter. The table takes
  /// precedence over the region map; a lesion that neither places is "unknown".
  void place(const std::string& case_id, const Grid& grid, std::span<Lesions> classes) const;

 private:
  void place_by_regions(const File& file, const Grid& grid, std::span<Lesions> classes) const;
  void place_by_row(std::size_t row, const Grid& grid, std::span<Lesions> classes) const;

  const Source& source_;
  const ReadContext& context_;
  std::map<Label, std::string> region_names_;
  CaseFiles region_maps_;
  const File* table_file_ = nullptr;
  std::optional<CsvTable> table_;
  std::multimap<std::string, std::size_t> rows_by_case_;
};

}  // namespace voxtally::detection
