// What each case notes of the values in its files. The notes travel in the case table, so that a
// run is judged alike whether it was scored at once, in shards or through the cache.
#pragma once

#include <map>
#include <vector>

#include "tasks/segmentation/mask_scores.hpp"

namespace voxtally {

std::vector<ValueSeen> values_seen(const Mask& mask);

/// Either side may be null, where it is not at hand.
void record_values(CaseRow& row, const ClassMasks* reference, const ClassMasks* prediction);

/// The values of one side over a run.
struct SideValues {
  struct Count {
    std::size_t files = 0;
    std::size_t thin = 0;
    std::size_t surrounding = 0;
  };

  [[nodiscard]] bool has(Label value) const { return counts.contains(value); }

  std::map<Label, Count> counts{};
  /// The most values in one case.
  std::size_t most_in_a_case = 0;
  /// The cases whose images are not all of one value.
  std::size_t varied_cases = 0;
  /// The values stand for classes. Otherwise the files' names do.
  bool are_labels = true;
};

struct RunValues {
  explicit RunValues(const CaseTable& table);

  SideValues reference;
  SideValues prediction;
  /// For a reference label that is mostly missed, the predicted label that lies in its place.
  std::map<Label, Label> stand_ins;
  /// The reference structures that have a stand-in in their own case.
  std::size_t displaced = 0;
};

}  // namespace voxtally
