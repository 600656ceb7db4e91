// The usual mistakes behind a low classification score.
#pragma once

#include "dataset/classification/predictions.hpp"

namespace voxtally {

/// Adds a hint where a class follows another class's column or label, or the opposite of its own.
void add_class_hints(const Truth& truth, const Predictions& predictions, Diagnostics& diagnostics);

}  // namespace voxtally
