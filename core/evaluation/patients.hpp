// What the names of columns, folders and files say about who a case belongs to.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

enum class Unit : std::uint8_t {
  kNone,
  /// A video or a scan, of which a patient may have several.
  kRecording,
  kPatient,
};

/// What a column such as `patient_id`, `Subject` or `video` holds.
Unit unit_of_column(std::string_view name);

/// Whether all cases that share a value of `inner` share one of `outer`. Blanks say nothing.
bool nests_in(std::span<const std::string> inner, std::span<const std::string> outer);

/// Each case's patient or video, as in `video01/0005.png` or `patient3_slice12`. Empty unless all
/// cases show one and some share it. `paths` are the cases' files, or empty for the rows of a
/// table. With `are_frames`, the user has said that each folder is a video.
std::vector<std::string> patients_in_names(std::span<const std::string> case_ids,
                                           std::span<const std::string> paths, bool are_frames);

}  // namespace voxtally
