#include "dataset/segmentation/colours.hpp"

#include <algorithm>

namespace voxtally {
namespace {

constexpr Label kGreyStep = 0x010101;

}  // namespace

Label colour_of(const Mask& mask, Label value) {
  if (mask.in_colour) return value;
  if (value >= 0 && value < std::ssize(mask.palette)) return mask.palette[value];
  return (value > 255 ? value >> 8 : value) * kGreyStep;
}

void ColourReading::add_sample(const Mask& mask) {
  has_palette_ = has_palette_ || !mask.palette.empty();
  has_colour_ = has_colour_ || mask.in_colour;
  const auto add = [&](Label value) {
    const Label colour = colour_of(mask, value);
    if (value != 0) stored_.insert(value);
    if (colour != 0) colours_.insert(colour);
    value_of_[colour] = value;
    inconsistent_ = inconsistent_ || colour_of_.emplace(value, colour).first->second != colour;
  };
  for (const auto& [value, region] : mask.regions) add(value);
  if (mask.palette.empty()) return;
  add(0);
  for (Label value = 0; const Label colour : mask.palette) value_of_.emplace(colour, value++);
}

void ColourReading::settle(const ColourReading* reference) {
  by_colour_ = has_colour_ || inconsistent_;
  if (reference == nullptr) return;
  if (reference->by_colour_) {
    // Grey values that are none of the reference's colours stay numbers.
    by_colour_ = by_colour_ || std::ranges::any_of(colours_, [&](Label colour) {
                   return reference->colours_.contains(colour);
                 });
    return;
  }
  if (!has_palette_ && !has_colour_ && !reference->has_palette_) return;
  key_ = reference;
  const auto is_known = [&](Label value) { return reference->stored_.contains(value); };
  const auto known_colours =
      std::ranges::count_if(colours_, [&](Label colour) { return is_known(label_of(colour)); });
  by_colour_ = has_colour_ ||
               (known_colours > 0 && known_colours >= std::ranges::count_if(stored_, is_known));
}

Label ColourReading::label_of(Label colour) const {
  if (key_ == nullptr) return colour;
  if (const auto known = key_->value_of_.find(colour); known != key_->value_of_.end()) {
    return known->second;
  }
  return colour % kGreyStep == 0 && !key_->has_palette_ ? colour / kGreyStep : colour;
}

bool ColourReading::converts() const {
  if (!by_colour_) return false;
  return std::ranges::any_of(
      colour_of_, [&](const auto& entry) { return label_of(entry.second) != entry.first; });
}

Mask ColourReading::read(Mask mask) const {
  if (!by_colour_) return mask;
  Mask relabelled{.grid = mask.grid, .in_colour = key_ == nullptr};
  if (label_of(colour_of(mask, 0)) != 0) {
    mask.regions[0] = subtract(whole(mask.grid), foreground(mask));
  }
  for (auto& [value, region] : mask.regions) {
    const Label label = label_of(colour_of(mask, value));
    if (label == 0 || region.empty()) continue;
    Region& united = relabelled.regions[label];
    united = united.empty() ? std::move(region) : unite(united, region);
  }
  return relabelled;
}

}  // namespace voxtally
