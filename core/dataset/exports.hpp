// The masks among all that a tool writes: nnU-Net's folds, and the exports of annotation tools.
#pragma once

#include <optional>

#include "dataset/reader.hpp"

namespace voxtally {

/// The source without the scans, previews, second copies and records that tools keep beside their
/// masks. Notes what it left out.
Source mask_files(Source source, const TaskSpec& spec, Diagnostics& diagnostics);

/// Whether the names alone show that the source holds masks, whatever pictures are among them.
bool is_export_of_masks(const Source& source);

/// The cases of Label Studio's brush export, which has a file for each stroke of a class. Nothing
/// for any other source.
std::optional<CaseFiles> brush_cases(const Source& source);

/// The label_names.txt that labelme writes beside this label.png, or null.
const File* labelme_names_file(const Source& source, const File& file);

/// PNG and JPEG files, which hold no volume.
bool is_picture_file(std::string_view path);

}  // namespace voxtally
