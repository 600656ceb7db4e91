#include "dataset/segmentation/class_map.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kMostUndeclaredClasses = 2000;

/// The class of a task that has only one and does not name it.
std::string only_class(std::span<const ClassSpec> classes) {
  return classes.empty() ? "1" : classes.front().name;
}

}  // namespace

ClassMap::ClassMap(const TaskSpec& spec, std::span<const std::string> known_names)
    : classes_(spec.classes),
      known_names_(known_names.begin(), known_names.end()),
      instances_(spec.options.flag("instances")) {
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    ClassSpec& own = classes_[index];
    if (!own.labels.empty() || !own.colours.empty()) continue;
    own.labels = {parse_integer(own.name).value_or(static_cast<Label>(index) + 1)};
    // Binary masks are as often saved in white.
    if (classes_.size() == 1) own.labels.insert(own.labels.end(), {255, 65535});
  }
  for (const double label : spec.options.numbers("ignore_labels")) {
    ignored_labels_.push_back(static_cast<Label>(label));
  }
  for (const std::string_view typed : split(spec.options.word("ignore_colours"), ',')) {
    if (trim(typed).empty()) continue;
    const std::optional<Label> colour = parse_colour(trim(typed));
    if (!colour) {
      fail_option(formatted("The option ignore_colours holds '{}'.", typed),
                  "Write colours as #rrggbb, with commas between them.");
    }
    ignored_colours_.push_back(*colour);
  }
}

bool ClassMap::has_colours() const { return !known_values(true).empty(); }

std::vector<Label> ClassMap::known_values(bool as_colours) const {
  std::vector<Label> known = as_colours ? ignored_colours_ : ignored_labels_;
  for (const ClassSpec& own : classes_) {
    const std::vector<Label>& values = as_colours ? own.colours : own.labels;
    known.insert(known.end(), values.begin(), values.end());
  }
  return known;
}

std::uint64_t ClassMap::explained_voxels(const Mask& mask, bool as_colours) const {
  std::vector<Label> known = known_values(as_colours);
  std::erase(known, 0);
  return voxel_count(region_of(mask, known));
}

ClassMasks ClassMap::from_label_map(Mask mask, bool as_colours) const {
  ClassMasks masks{.grid = mask.grid};
  const std::vector<Label>& ignored = as_colours ? ignored_colours_ : ignored_labels_;
  masks.ignored = region_of(mask, ignored);
  const auto is_ignored = [&](const auto& entry) {
    return std::ranges::count(ignored, entry.first) > 0;
  };
  if (instances_) {
    std::erase_if(mask.regions, is_ignored);
    masks.classes[only_class(classes_)] = foreground(mask);
    for (auto& [label, region] : mask.regions) masks.instances.push_back(std::move(region));
    return masks;
  }
  if (classes_.empty()) {
    if (mask.regions.size() > kMostUndeclaredClasses) {
      fail({.code = "too-many-classes",
            .message = formatted("The mask has {} values, and the limit is {} classes.",
                                 mask.regions.size(), kMostUndeclaredClasses),
            .remedy = "Check that it is a label map, and not a scan."});
    }
    std::erase_if(mask.regions, is_ignored);
    for (auto& [label, region] : mask.regions) {
      masks.classes[std::to_string(label)] = std::move(region);
    }
    return masks;
  }
  for (const ClassSpec& own : classes_) {
    masks.classes[own.name] = region_of(mask, as_colours ? own.colours : own.labels);
  }
  const std::vector<Label> known = known_values(as_colours);
  for (const auto& [label, region] : mask.regions) {
    if (std::ranges::count(known, label) > 0) continue;
    masks.unknown.insert(as_colours ? formatted("#{:06x}", label) : std::to_string(label));
  }
  return masks;
}

std::vector<std::string> ClassMap::classes_named(const std::string& name) const {
  if (instances_) return {only_class(classes_)};
  const auto is_name = [&](const std::string& other) { return equal_ignoring_case(name, other); };
  if (classes_.empty()) {
    const auto known = std::ranges::find_if(known_names_, is_name);
    return {known == known_names_.end() ? name : *known};
  }
  const std::optional<Label> label = parse_integer(name);
  std::vector<std::string> names;
  for (const ClassSpec& own : classes_) {
    if (is_name(own.name) || std::ranges::any_of(own.aliases, is_name) ||
        (label && std::ranges::count(own.labels, *label) > 0)) {
      names.push_back(own.name);
    }
  }
  return names;
}

void ClassMap::add_named(ClassMasks& masks, const std::string& name, Region region) const {
  const std::optional<Label> label = parse_integer(name);
  if (label && std::ranges::count(ignored_labels_, *label) > 0) {
    masks.ignored = unite(masks.ignored, region);
    return;
  }
  const std::vector<std::string> names = classes_named(name);
  if (names.empty() && !region.empty()) masks.unknown.insert(name);
  if (instances_ && !region.empty()) masks.instances.push_back(region);
  for (const std::string& own : names) {
    Region& united = masks.classes[own];
    if (united.empty() && &own == &names.back()) {
      united.swap(region);
    } else {
      united = unite(united, region);
    }
  }
}

}  // namespace voxtally
