// The files of a detection task: label maps and confidence maps, or tables with a row a scan.
#pragma once

#include "dataset/kind_reader.hpp"

namespace voxtally::detection {

std::unique_ptr<Reference> open_scan_table(const Source& source, const ReadContext& context);
std::vector<std::string> check_scan_table(const Source& source, const ReadContext& context);
std::string scan_table_example(const TaskSpec& spec, std::span<const std::string> case_ids);
/// Whether the source is one table that counts lesions.
bool counts_lesions(const Source& source);

}  // namespace voxtally::detection
