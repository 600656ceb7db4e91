// Whether a picture's labels are its palette's indices, or the colours that it shows.
#pragma once

#include <map>
#include <set>

#include "image/mask.hpp"

namespace voxtally {

/// How one side's pictures are read. It follows from a few of them and of the reference's, so it is
/// the same for every shard and whatever other entries there are.
class ColourReading {
 public:
  void add_sample(const Mask& mask);
  /// After the last sample. `reference` is null for the reference itself.
  void settle(const ColourReading* reference);

  /// Whether the labels that `read` gives are not the stored ones.
  [[nodiscard]] bool converts() const;
  /// With the labels that the reference has for its colours, if it is read by colour.
  [[nodiscard]] Mask read(Mask mask) const;

 private:
  [[nodiscard]] Label label_of(Label colour) const;

  std::set<Label> stored_;
  std::set<Label> colours_;
  /// The stored value of each colour in the samples, and in the rest of their palettes.
  std::map<Label, Label> value_of_;
  std::map<Label, Label> colour_of_;
  bool has_palette_ = false;
  bool has_colour_ = false;
  /// One stored value has two colours, as where each file has a palette of its own.
  bool inconsistent_ = false;
  bool by_colour_ = false;
  /// The reference, where its labels are stored values and this side goes by colour.
  const ColourReading* key_ = nullptr;
};

/// The colour that a stored value of the mask is shown in.
Label colour_of(const Mask& mask, Label value);

}  // namespace voxtally
