// Finding a restoration task's pictures, and reading them in pairs that can be compared.
#pragma once

#include <array>

#include "dataset/case_files.hpp"
#include "image/picture.hpp"

namespace voxtally::restoration {

/// Whether each folder is a video: as the task says or, by default, if several hold pictures.
bool folders_are_videos(const Source& source, const TaskSpec& spec);

/// A case is a picture, or a folder of frames.
CaseFiles index_pictures(const Source& source, bool videos, Diagnostics& diagnostics);

/// Whether the first PNGs are photographs rather than label maps.
bool holds_photographs(const Source& source);

/// The reference, then the prediction. Throws an Error where they differ in size, depth or colour.
std::array<Picture, 2> read_pair(const File& reference, const File& prediction, ThreadPool& pool);

}  // namespace voxtally::restoration
