// Worked examples of frame and segment scores. A digit is a frame's phase.
#include "measure/sequence.hpp"

#include <gtest/gtest.h>

#include <string_view>

namespace voxtally {
namespace {

std::vector<Phase> frames(std::string_view digits) {
  std::vector<Phase> phases;
  for (const char digit : digits) phases.push_back(digit - '0');
  return phases;
}

std::vector<Segment> segments(std::string_view digits) { return segments_of(frames(digits)); }

std::size_t accepted(std::string_view reference, std::string_view prediction,
                     Boundaries boundaries = Boundaries::kRelaxed) {
  return compare_frames(frames(reference), frames(prediction), boundaries, 2).accepted;
}

TEST(Frames, AreCountedByPhase) {
  const auto agreement = compare_frames(frames("000011"), frames("001112"), Boundaries::kStrict, 2);
  EXPECT_EQ(agreement.accepted, 3);
  const PhaseFrames& second = agreement.by_phase.at(1);
  EXPECT_EQ(second.in_reference, 2);
  EXPECT_EQ(second.in_prediction, 3);
  EXPECT_EQ(second.in_either, 4);
  EXPECT_EQ(second.accepted, 1);
}

TEST(RelaxedBoundaries, ForgiveANeighbourOnlyWithinTheWindow) {
  EXPECT_EQ(accepted("0000011111", "0000000011"), 9);  // Three frames late.
  EXPECT_EQ(accepted("0000011111", "0011111111"), 9);  // Three frames early.
  EXPECT_EQ(accepted("11111", "21110"), 3);            // Each neighbour at the wrong end.
  EXPECT_EQ(accepted("1", "2"), 1);                    // A segment shorter than the window.
}

TEST(RelaxedBoundaries, ForgiveTwoStepsOnlyAroundTheLastPhases) {
  EXPECT_EQ(accepted("22222", "02224"), 3);
  EXPECT_EQ(accepted("33333", "13335"), 4);
  EXPECT_EQ(accepted("44444", "24446"), 4);
  EXPECT_EQ(accepted("55555", "35557"), 5);
  EXPECT_EQ(accepted("66666", "46663"), 4);
}

TEST(RelaxedBoundaries, InTheLegacyModeClearTheWrongEnd) {
  EXPECT_EQ(accepted("111111", "111122", Boundaries::kRelaxedLegacy), 4);
  EXPECT_EQ(accepted("111111", "151112", Boundaries::kRelaxedLegacy), 5);
  EXPECT_EQ(accepted("111111", "511112", Boundaries::kRelaxedLegacy), 4);
  EXPECT_EQ(accepted("111111", "001111", Boundaries::kRelaxedLegacy), 6);
}

TEST(EditScore, IgnoresDurations) {
  EXPECT_EQ(edit_score(segments("000112"), segments("012222")), 1);
  EXPECT_EQ(edit_score(segments("00112"), segments("01012")), 1 - 2.0 / 5);
  EXPECT_EQ(edit_score(segments("0123"), segments("0553")), 0.5);
  EXPECT_EQ(edit_score(segments("012"), segments("333")), 0);
}

TEST(SegmentHits, NeedTheOverlapAndCountASegmentOnce) {
  EXPECT_EQ(segment_hits(segments("0000"), segments("0011"), 50), 1);
  EXPECT_EQ(segment_hits(segments("00000"), segments("00111"), 50), 0);
  EXPECT_EQ(segment_hits(segments("00000"), segments("00100"), 25), 1);
  // The long prediction picks the longer true segment, and leaves the other unmatched.
  EXPECT_EQ(segment_hits(segments("0010000"), segments("0000000"), 10), 1);
}

}  // namespace
}  // namespace voxtally
