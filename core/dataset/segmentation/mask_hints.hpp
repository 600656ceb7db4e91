// The usual mistakes behind a low segmentation score.
#pragma once

#include "dataset/segmentation/mask_set.hpp"

namespace voxtally {

/// Tries flips, transpositions, other labels and other encodings on a few cases, and adds a hint
/// for the one that fits much better, if any. Scores are never changed.
void add_mask_hints(const MaskSet& reference, const MaskSet& prediction, const CaseTable& table,
                    Diagnostics& diagnostics, ThreadPool& pool);

}  // namespace voxtally
