#include "measure/sequence.hpp"

#include <algorithm>
#include <numeric>

namespace voxtally {
namespace {

// Cholec80's last phases may come in either order, so two steps are forgiven around them.
bool is_late(Phase truth, Phase predicted) {
  return predicted == truth - 1 || (predicted == truth - 2 && (truth == 5 || truth == 6));
}

bool is_early(Phase truth, Phase predicted) {
  return predicted == truth + 1 || (predicted == truth + 2 && truth >= 3 && truth <= 6);
}

void forgive_ends(const Segment& segment, std::span<const Phase> prediction, Boundaries boundaries,
                  std::size_t window, std::vector<bool>& accepted) {
  window = std::min(window, segment.end - segment.begin);
  for (std::size_t offset = 0; offset < window; ++offset) {
    const std::size_t opening = segment.begin + offset;
    const std::size_t closing = segment.end - window + offset;
    if (is_late(segment.phase, prediction[opening])) accepted[opening] = true;
    if (is_early(segment.phase, prediction[closing])) {
      accepted[boundaries == Boundaries::kRelaxedLegacy ? opening : closing] = true;
    }
  }
}

}  // namespace

std::vector<Segment> segments_of(std::span<const Phase> frames) {
  std::vector<Segment> segments;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    if (frame == 0 || frames[frame] != frames[frame - 1])
      segments.push_back({frames[frame], frame});
    segments.back().end = frame + 1;
  }
  return segments;
}

FrameAgreement compare_frames(std::span<const Phase> reference, std::span<const Phase> prediction,
                              Boundaries boundaries, std::size_t window) {
  std::vector<bool> forgiven(reference.size());
  FrameAgreement agreement;
  for (const Segment& segment : segments_of(reference)) {
    if (boundaries != Boundaries::kStrict) {
      forgive_ends(segment, prediction, boundaries, window, forgiven);
    }
    PhaseFrames& truth = agreement.by_phase[segment.phase];
    truth.in_reference += segment.end - segment.begin;
    truth.in_either += segment.end - segment.begin;
    for (std::size_t frame = segment.begin; frame < segment.end; ++frame) {
      const bool right = prediction[frame] == segment.phase;
      const std::size_t accepted = right || forgiven[frame] ? 1 : 0;
      agreement.accepted += accepted;
      truth.accepted += accepted;
      PhaseFrames& predicted = right ? truth : agreement.by_phase[prediction[frame]];
      ++predicted.in_prediction;
      if (right) continue;
      ++predicted.in_either;
      predicted.accepted += accepted;
    }
  }
  return agreement;
}

double edit_score(std::span<const Segment> reference, std::span<const Segment> prediction) {
  std::vector<std::size_t> distances(reference.size() + 1);
  std::iota(distances.begin(), distances.end(), std::size_t{0});
  for (const Segment& predicted : prediction) {
    std::size_t diagonal = distances[0]++;
    for (std::size_t index = 0; index < reference.size(); ++index) {
      const std::size_t replaced = diagonal + (reference[index].phase == predicted.phase ? 0 : 1);
      diagonal = distances[index + 1];
      distances[index + 1] = std::min({replaced, diagonal + 1, distances[index] + 1});
    }
  }
  const auto longer = static_cast<double>(std::max(reference.size(), prediction.size()));
  return 1 - static_cast<double>(distances.back()) / longer;
}

std::size_t segment_hits(std::span<const Segment> reference, std::span<const Segment> prediction,
                         int percent) {
  std::vector<bool> claimed(reference.size());
  std::size_t first = 0;
  for (const Segment& predicted : prediction) {
    while (first < reference.size() && reference[first].end <= predicted.begin) ++first;
    std::size_t best = 0;
    std::uint64_t best_shared = 0;
    std::uint64_t best_either = 1;
    for (std::size_t index = first;
         index < reference.size() && reference[index].begin < predicted.end; ++index) {
      const Segment& truth = reference[index];
      const auto [first_begin, last_begin] = std::minmax(truth.begin, predicted.begin);
      const auto [first_end, last_end] = std::minmax(truth.end, predicted.end);
      const std::uint64_t shared = first_end - last_begin;
      const std::uint64_t either = last_end - first_begin;
      if (truth.phase != predicted.phase || shared * best_either <= best_shared * either) continue;
      best = index;
      best_shared = shared;
      best_either = either;
    }
    if (best_shared > 0 && 100 * best_shared >= percent * best_either) claimed[best] = true;
  }
  return std::ranges::count(claimed, true);
}

}  // namespace voxtally
