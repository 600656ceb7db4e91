// Comparing two labellings of a video's frames: by frame, and by segment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace voxtally {

/// A phase's number. Those of Cholec80 run from 0 to 6.
using Phase = std::int32_t;

/// The frames [begin, end), which all have one phase.
struct Segment {
  Phase phase = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

std::vector<Segment> segments_of(std::span<const Phase> frames);

enum class Boundaries : std::uint8_t {
  kStrict,
  /// Cholec80's rule: near the ends of a true segment, a neighbouring phase is forgiven.
  kRelaxed,
  /// The same with the fault of the original MATLAB script, which clears the frames at the start of
  /// a segment for what it finds at the end.
  kRelaxedLegacy,
};

struct PhaseFrames {
  std::size_t in_reference = 0;
  std::size_t in_prediction = 0;
  std::size_t in_either = 0;
  /// Those of `in_either` that are right or forgiven.
  std::size_t accepted = 0;
};

struct FrameAgreement {
  /// The frames that are right or forgiven.
  std::size_t accepted = 0;
  std::map<Phase, PhaseFrames> by_phase{};
};

/// Both sides have the same length. `window` is the number of frames that relaxed rules cover.
FrameAgreement compare_frames(std::span<const Phase> reference, std::span<const Phase> prediction,
                              Boundaries boundaries, std::size_t window);

/// One minus the Levenshtein distance between the orders of phases, over the longer's length
/// (as MS-TCN's eval.py). Not both sides may be empty.
double edit_score(std::span<const Segment> reference, std::span<const Segment> prediction);

/// The hits of segmental F1 (as MS-TCN's): the true segments that some predicted segment of the
/// same phase overlaps best, with an IoU of at least `percent`. The earlier of equals is the best.
std::size_t segment_hits(std::span<const Segment> reference, std::span<const Segment> prediction,
                         int percent);

}  // namespace voxtally
