#include "measure/matching.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <tuple>

namespace voxtally {
namespace {

constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();
constexpr double kUnreached = std::numeric_limits<double>::infinity();

// The Hungarian method as shortest augmenting paths (Jonker and Volgenant 1987), with cost = -gain.
// A search follows only the candidates that it reaches, so separate clusters cost nothing to each
// other. Each reference has a slot of its own, of cost 0, that stands for staying unmatched.
class Assignment {
 public:
  explicit Assignment(std::span<const Candidate> candidates) {
    for (const Candidate& candidate : candidates) {
      if (candidate.reference >= references_.size()) references_.resize(candidate.reference + 1);
      references_[candidate.reference].edges.push_back({candidate.prediction, -candidate.gain});
      prediction_count_ = std::max(prediction_count_, candidate.prediction + 1);
    }
    slots_.resize(prediction_count_ + references_.size());
    for (std::size_t reference = 0; reference < references_.size(); ++reference) {
      references_[reference].edges.push_back({prediction_count_ + reference, 0});
      add(reference);
    }
  }

  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pairs() const {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t reference = 0; reference < references_.size(); ++reference) {
      const std::size_t slot = references_[reference].slot;
      if (slot < prediction_count_) pairs.emplace_back(reference, slot);
    }
    return pairs;
  }

 private:
  struct Edge {
    std::size_t slot;
    double cost;
  };
  struct Reference {
    std::vector<Edge> edges{};
    double potential = 0;
    std::size_t slot = kNone;
  };
  struct Slot {
    double potential = 0;
    std::size_t owner = kNone;
    double distance = kUnreached;
    std::size_t reached_from = kNone;
    bool settled = false;
  };
  // (distance, is taken, slot): among equals a free slot comes first, which ends the search.
  using Entry = std::tuple<double, bool, std::size_t>;
  using Frontier = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  void add(std::size_t reference) {
    const std::size_t free_slot = search_from(reference);
    update_potentials(reference, slots_[free_slot].distance);
    for (std::size_t slot = free_slot; slot != kNone;) {
      slots_[slot].owner = slots_[slot].reached_from;
      std::swap(slot, references_[slots_[slot].owner].slot);
    }
    for (const std::size_t slot : reached_) {
      slots_[slot].distance = kUnreached;
      slots_[slot].settled = false;
    }
    reached_.clear();
  }

  std::size_t search_from(std::size_t reference) {
    Frontier frontier;
    relax(reference, 0, frontier);
    while (true) {
      const auto [distance, taken, slot] = frontier.top();
      frontier.pop();
      if (!taken) return slot;
      if (std::exchange(slots_[slot].settled, true)) continue;
      relax(slots_[slot].owner, distance, frontier);
    }
  }

  void relax(std::size_t reference, double distance, Frontier& frontier) {
    for (const Edge& edge : references_[reference].edges) {
      Slot& slot = slots_[edge.slot];
      const double through =
          distance + (edge.cost - references_[reference].potential - slot.potential);
      if (slot.settled || through >= slot.distance) continue;
      if (slot.distance == kUnreached) reached_.push_back(edge.slot);
      slot.distance = through;
      slot.reached_from = reference;
      frontier.emplace(through, slot.owner != kNone, edge.slot);
    }
  }

  // Keeps every reduced cost non-negative, and zero along the assignment.
  void update_potentials(std::size_t reference, double path_length) {
    references_[reference].potential += path_length;
    for (const std::size_t index : reached_) {
      Slot& slot = slots_[index];
      if (!slot.settled) continue;
      references_[slot.owner].potential += path_length - slot.distance;
      slot.potential -= path_length - slot.distance;
    }
  }

  std::vector<Reference> references_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> reached_;
  std::size_t prediction_count_ = 0;
};

}  // namespace

std::vector<std::pair<std::size_t, std::size_t>> best_matching(
    std::span<const Candidate> candidates) {
  return Assignment(candidates).pairs();
}

}  // namespace voxtally
