#include "dataset/detection/locations.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/paths.hpp"
#include "io/images/align.hpp"
#include "io/images/images.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally::detection {
namespace {

constexpr std::array kIndexColumns{"i", "j", "k"};

bool is_region_map(const File& file) {
  const std::string path = "/" + to_lower(file.path);
  return path.substr(0, path.rfind('/')).ends_with("/regions");
}

bool is_lesion_table(const File& file) {
  return equal_ignoring_case(base_name(file.path), "lesions.csv");
}

std::map<Label, std::string> parse_region_names(std::string_view list) {
  std::map<Label, std::string> names;
  for (const std::string_view entry : split(list, ',')) {
    if (trim(entry).empty()) continue;
    const std::vector<std::string_view> sides = split(entry, '=');
    const auto label = sides.size() == 2 ? parse_integer(trim(sides[0])) : std::nullopt;
    if (!label || trim(sides[1]).empty() || !names.emplace(*label, trim(sides[1])).second) {
      fail_option(formatted("region_names holds '{}'; expected LABEL=NAME.", trim(entry)),
                  "Name each label once, as in 1=head, 2=body, 3=tail.");
    }
  }
  return names;
}

// The lesion that holds the voxel, or null.
Lesion* lesion_at(Lesions& lesions, const Grid& grid, const std::array<std::uint32_t, 3>& voxel) {
  const Region& runs = lesions.parts.region;
  const std::uint32_t row = voxel[1] + voxel[2] * grid.shape[1];
  const auto after = std::ranges::lower_bound(runs, Run{row, voxel[0] + 1, 0});
  if (after == runs.begin() || after[-1].row != row || after[-1].end <= voxel[0]) return nullptr;
  return &lesions.each[lesions.parts.part_of_run[after - runs.begin() - 1]];
}

[[noreturn]] void refuse_row(const CsvTable& table, std::size_t row, std::string message,
                             std::string remedy) {
  fail(table.at_row(
      row, {.code = "bad-lesion", .message = std::move(message), .remedy = std::move(remedy)}));
}

std::array<std::uint32_t, 3> voxel_in(const CsvTable& table, std::size_t row, const Grid& grid) {
  std::array<std::uint32_t, 3> voxel{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t column = table.require(kIndexColumns[axis]);
    const double index = table.number(row, column).value_or(-1);
    if (index < 0 || index >= grid.shape[axis] || index != std::floor(index)) {
      refuse_row(table, row,
                 formatted("{} is {}; expected a whole number from 0 to {}.", kIndexColumns[axis],
                           excerpt(table.cell(row, column)), grid.shape[axis] - 1),
                 "Give the index of a voxel, not millimetres.");
    }
    voxel[axis] = static_cast<std::uint32_t>(index);
  }
  return voxel;
}

}  // namespace

bool describes_locations(const File& file) { return is_region_map(file) || is_lesion_table(file); }

Locations::Locations(const Source& reference, const ReadContext& context)
    : source_(reference),
      context_(context),
      region_names_(parse_region_names(context.task.options.word("region_names"))) {
  Source maps{.name = reference.name};
  std::ranges::copy_if(reference.files, std::back_inserter(maps.files), is_region_map);
  if (!maps.files.empty()) region_maps_ = index_case_files(maps, image_stem, context.diagnostics);

  const auto file = std::ranges::find_if(reference.files, is_lesion_table);
  if (file == reference.files.end()) return;
  table_file_ = &*file;
  table_.emplace(*file);
  for (const char* column : kIndexColumns) (void)table_->require(column);
  for (std::size_t row = 0; row < table_->row_count(); ++row) {
    rows_by_case_.emplace(table_->cell(row, table_->id_column()), row);
  }
}

void Locations::join(CaseIndex& reference) const {
  const auto is_case = [&](const std::string& id) {
    return std::ranges::binary_search(reference.case_ids, id);
  };
  for (const std::string& id : reference.case_ids) {
    if (const auto map = region_maps_.find(id); map != region_maps_.end()) {
      reference.inputs.push_back({id + "/regions", map->second.front().file});
    }
  }
  if (table_) reference.inputs.push_back({"lesions", *table_file_});
  std::ranges::stable_sort(reference.inputs, {}, &Input::key);

  std::vector<std::string> unmatched;
  for (const auto& [id, row] : rows_by_case_) {
    if (!is_case(id) && (unmatched.empty() || unmatched.back() != id)) unmatched.push_back(id);
  }
  for (const auto& [id, files] : region_maps_) {
    if (!is_case(id)) unmatched.push_back(id);
  }
  if (unmatched.empty()) return;
  context_.diagnostics.warn(
      {.code = "bad-lesion",
       .file = source_.name,
       .message = formatted("Locations are given for cases that have no label map: {}.",
                            list_some(unmatched)),
       .remedy = "Use the ids of the label maps."});
}

void Locations::place(const std::string& case_id, const Grid& grid,
                      std::span<Lesions> classes) const {
  if (!region_maps_.empty() || (table_ && table_->find("location"))) {
    for (Lesions& lesions : classes) {
      for (Lesion& lesion : lesions.each) lesion.location = "unknown";
    }
  }
  if (const auto map = region_maps_.find(case_id); map != region_maps_.end()) {
    place_by_regions(map->second.front().file, grid, classes);
  }
  Diagnostics problems;
  for (auto [row, end] = rows_by_case_.equal_range(case_id); row != end; ++row) {
    const std::size_t index = row->second;
    problems.attempt([&] { place_by_row(index, grid, classes); });
  }
  problems.throw_if_errors();
}

// A lesion lies in the region that holds most of it, the lowest label among equals.
void Locations::place_by_regions(const File& file, const Grid& grid,
                                 std::span<Lesions> classes) const {
  const Mask map = align(read_mask(source_, file, context_.diagnostics), grid, file.name);
  for (Lesions& lesions : classes) {
    std::vector<std::uint64_t> most_voxels(lesions.each.size());
    for (const auto& [label, region] : map.regions) {
      const auto name = region_names_.find(label);
      if (name == region_names_.end() && !region_names_.empty()) continue;
      const Components whole{region, std::vector<std::uint32_t>(region.size())};
      for (const SharedVoxels& shared : overlapping_parts(lesions.parts, whole)) {
        if (shared.voxels <= most_voxels[shared.reference]) continue;
        most_voxels[shared.reference] = shared.voxels;
        lesions.each[shared.reference].location =
            region_names_.empty() ? std::to_string(label) : name->second;
      }
    }
  }
}

void Locations::place_by_row(std::size_t row, const Grid& grid, std::span<Lesions> classes) const {
  const CsvTable& table = *table_;
  const std::array<std::uint32_t, 3> voxel = voxel_in(table, row, grid);
  const auto location = table.find("location");
  const auto diameter = table.find("diameter_mm");
  const bool has_diameter = diameter && !table.cell(row, *diameter).empty();
  if (has_diameter && table.number(row, *diameter).value_or(-1) < 0) {
    refuse_row(table, row, formatted("diameter_mm is {}.", excerpt(table.cell(row, *diameter))),
               "Give a number of millimetres, or leave the cell empty.");
  }
  bool found = false;
  for (Lesions& lesions : classes) {
    Lesion* lesion = lesion_at(lesions, grid, voxel);
    if (lesion == nullptr) continue;
    found = true;
    if (has_diameter) lesion->diameter_mm = *table.number(row, *diameter);
    if (location && !table.cell(row, *location).empty()) {
      lesion->location = table.category(row, *location);
    }
  }
  if (!found) {
    refuse_row(table, row,
               formatted("Voxel ({}, {}, {}) is in no lesion.", voxel[0], voxel[1], voxel[2]),
               "Give any voxel of the lesion, counted from 0 along the label map's own axes.");
  }
}

}  // namespace voxtally::detection
