// The classes that tools list in files of their own.
#pragma once

#include <optional>
#include <span>

#include "base/error.hpp"
#include "io/files/source.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// Whether this is nnU-Net's dataset.json, CVAT's labelmap.txt or labelme's class_names.txt.
bool is_label_file(std::string_view path);

/// Gives a segmentation task with no classes those of the reference's file or, failing that, of
/// the prediction's. Where both number the same names differently, the predictions are renumbered.
/// A JSON file that lists no labels is passed over.
void adopt_label_files(TaskSpec& spec, const std::optional<File>& reference,
                       const std::optional<File>& prediction, Diagnostics& diagnostics);

/// labelme numbers each image's classes anew, and names them in a file beside it. Empty for other
/// files, and on a benchmark, which declares what its labels are.
SegmentNames labelme_names(const Source& source, const File& file, const TaskSpec& spec);

/// From NAME, or NAME=1,2,#rrggbb. Throws an Error where one is wrong or a name repeats.
std::vector<ClassSpec> parse_classes(std::span<const std::string> typed);

}  // namespace voxtally
