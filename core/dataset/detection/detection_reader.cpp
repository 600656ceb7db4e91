// The files of a detection task: volumes, or tables with a row a scan.

#include <algorithm>

#include "base/format.hpp"
#include "dataset/case_files.hpp"
#include "dataset/detection/scan_tables.hpp"
#include "dataset/detection/volumes.hpp"

namespace voxtally {
namespace detection {
namespace {

// Volumes do not settle it: the same label maps may be meant for segmentation.
Fit fits(const Source& reference, const Source& /*prediction*/) {
  return counts_lesions(reference) ? Fit::kLikely : Fit::kNo;
}

bool is_table(const Source& source) { return has_tables(source) && !has_images(source); }

std::unique_ptr<Reference> open(const Source& source, const TaskContext& context) {
  return is_table(source) ? open_scan_table(source, context) : open_volumes(source, context);
}

std::vector<std::string> check(const Source& source, const TaskContext& context) {
  return is_table(source) ? check_scan_table(source, context) : check_volumes(source, context);
}

std::string layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  const bool by_class = spec.classes.size() > 1 && spec.options.word("prediction") != "labels";
  std::string volumes;
  for (const std::string& id : case_ids) {
    if (!by_class) volumes += id + ".nii.gz\n";
    for (const ClassSpec& organ : spec.classes) {
      if (by_class) volumes += formatted("{}/{}.nii.gz\n", id, organ.name);
    }
  }
  if (needs_volumes(spec)) return volumes;
  return formatted("{}\nor, where the references are volumes:\n{}",
                   scan_table_example(spec, case_ids), volumes);
}

}  // namespace
}  // namespace detection

extern const KindReader kDetectionReader{"detection", detection::fits, detection::open,
                                         detection::check, detection::layout};

}  // namespace voxtally
