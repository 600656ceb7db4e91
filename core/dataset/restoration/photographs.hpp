// Telling pictures to restore from masks that are saved as pictures.
#pragma once

#include "dataset/kind_reader.hpp"
#include "image/picture.hpp"

namespace voxtally::restoration {

/// Likely for a photograph, possible for what may be a mask with soft edges, and no for a label
/// map.
Fit fit_as_photograph(const Picture& picture);

}  // namespace voxtally::restoration
