// Which image files make up which case: a label map each, or a folder of files named for classes.
#pragma once

#include "dataset/case_files.hpp"

namespace voxtally {

/// A file's `part` is the class that it holds, or empty for a label map, which then is its case's
/// only file. A prediction is laid out so that its ids match the `reference`'s, if that is given.
CaseFiles index_mask_files(const Source& source, const TaskContext& context,
                           const CaseIndex* reference);

}  // namespace voxtally
