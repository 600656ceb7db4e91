// The files of a detection task: label maps and confidence maps, or tables with a row a scan.
#pragma once

#include "dataset/kind_reader.hpp"

namespace voxtally::detection {

std::unique_ptr<Reference> open_scan_table(const Source& source, const ReadContext& context);
std::vector<std::string> check_scan_table(const Source& source, const ReadContext& context);
std::string scan_table_example(const TaskSpec& spec, std::span<const std::string> case_ids);
/// Whether the source is one table that counts lesions.
bool counts_lesions(const Source& source);

/// Warns where candidates cover most of a scan of the side `name`.
void warn_if_dense(const ConfidenceMap& map, const std::string& name, Diagnostics& diagnostics);

}  // namespace voxtally::detection
