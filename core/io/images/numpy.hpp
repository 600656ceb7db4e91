// NumPy's .npy files, and .npz files that hold one image.
#pragma once

#include "image/picture.hpp"
#include "io/images/volume.hpp"

namespace voxtally {

Volume read_numpy_header(const File& file, Diagnostics& diagnostics);

/// From height × width, with 3 or 4 channels after those or 3 before.
Picture read_numpy_picture(const File& file);

}  // namespace voxtally
