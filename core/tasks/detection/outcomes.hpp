// What detection records in a case table, from volumes and from per-scan tables alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/case_table.hpp"
#include "tasks/resolved_task.hpp"

namespace voxtally::detection {

/// Confusion counts of scans, and their ranked confidences. A table of scans may give either.
inline constexpr const char* kScanCalls = "scan_calls";
inline constexpr const char* kScanRanks = "scan_ranks";
/// Counts (found, missed) of lesions, the number of false positives, and the ranked candidates.
/// Only volumes give these, and a metric that reads any of them needs `kLesions`.
inline constexpr const char* kLesions = "lesions";
inline constexpr const char* kFalsePositives = "false_positives";
inline constexpr const char* kCandidates = "candidates";

/// What a model says of a scan as a whole. A table may give either part alone.
struct ScanAnswer {
  std::optional<bool> positive{};
  std::optional<double> confidence{};
};

/// Whether a predicted volume makes a scan positive for this class.
bool is_positive(const TaskSpec& spec, std::string_view class_name, double volume_mm3);

/// Wrong, with a confidence beyond any other.
ScanAnswer worst_answer(bool has_lesion);

void add_scan(CaseRow& row, std::string_view class_name, bool has_lesion, const ScanAnswer& answer);

/// A group of lesions by size or location. Its counts are a quantity of their own.
struct LesionGroup {
  std::string attribute{};
  std::string value{};

  [[nodiscard]] std::string quantity() const;
  bool operator==(const LesionGroup&) const = default;
};

/// The groups of one lesion. An empty `location` is none, where the task has no locations.
std::vector<LesionGroup> groups_of(const TaskSpec& spec, double diameter_mm, double volume_ml,
                                   const std::string& location);

/// The groups that have a lesion: sizes from small to large, then locations.
std::vector<LesionGroup> groups_in(const TaskSpec& spec, const CaseTable& table);

}  // namespace voxtally::detection
