#include "dataset/segmentation/class_search.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kSampledCases = 8;

/// What is wrong with a case is reported when it is scored.
std::set<std::string> classes_in_case(const MaskSet& masks, const std::string& id) {
  std::set<std::string> names;
  Diagnostics().attempt([&] {
    for (const auto& [name, region] : masks.read(id, nullptr).classes) {
      if (!region.empty()) names.insert(name);
    }
  });
  return names;
}

}  // namespace

std::vector<std::string> find_classes(const MaskSet& masks, ThreadPool& pool) {
  std::set<std::string> names;
  for (std::set<std::string>& own : pool.map(masks.case_ids.size(), [&](std::size_t index) {
         return classes_in_case(masks, masks.case_ids[index]);
       })) {
    names.merge(own);
  }
  if (names.empty()) return {"1"};
  std::vector<std::string> ordered(names.begin(), names.end());
  std::ranges::sort(ordered, numbers_first);
  return ordered;
}

std::optional<std::string> find_only_class(const MaskSet& masks) {
  std::set<std::string> names(masks.named_classes.begin(), masks.named_classes.end());
  std::size_t sampled = names.empty() ? 0 : kSampledCases;
  for (const std::string& id : masks.case_ids) {
    if (sampled == kSampledCases || names.size() > 1) break;
    std::set<std::string> own = classes_in_case(masks, id);
    sampled += own.empty() ? 0 : 1;
    names.merge(own);
  }
  return names.size() == 1 ? std::optional(*names.begin()) : std::nullopt;
}

std::optional<std::string> only_class_in(const ClassMasks& masks) {
  std::optional<std::string> only;
  for (const auto& [name, region] : masks.classes) {
    if (region.empty()) continue;
    if (only) return std::nullopt;
    only = name;
  }
  return only;
}

std::vector<ValueSeen> values_of_names(const ClassMasks& masks) {
  std::vector<ValueSeen> values;
  for (const auto& [name, region] : masks.classes) {
    const std::optional<Label> label = parse_integer(name);
    if (label && !region.empty()) values.push_back({*label});
  }
  return values;
}

}  // namespace voxtally
