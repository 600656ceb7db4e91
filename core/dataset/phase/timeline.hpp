// Reading the phase of each frame of a video, from Cholec80's text files or from tables.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "dataset/case_files.hpp"

namespace voxtally::phase {

/// One video as its file has it.
struct Timeline {
  struct Frame {
    std::uint32_t index = 0;
    /// A position in `spellings`.
    std::uint32_t spelling = 0;
  };

  std::string file_name{};
  /// By ascending index, and not empty.
  std::vector<Frame> frames{};
  /// False where the file lists phases alone, so that indices count its lines.
  bool indexed = true;
  /// The phases' names or numbers, in order of first occurrence.
  std::vector<std::string> spellings{};
};

/// The videos of one side: a file each, or one table with a column of videos.
class Videos {
 public:
  Videos(const Source& source, Diagnostics& diagnostics);

  /// A single file is the reference's only video, whatever its name.
  void adopt_only_video(const Source& source, const CaseIndex& reference);
  void describe(CaseIndex& side, const Source& source) const;
  /// Throws an Error with all that is wrong with the video's file.
  [[nodiscard]] Timeline read(const std::string& video) const;

 private:
  CaseFiles files_;
  std::map<std::string, Timeline> from_table_;
  std::optional<std::size_t> video_column_;
};

/// Whether the first file lists frames and their phases.
bool holds_timelines(const Source& source);

}  // namespace voxtally::phase
