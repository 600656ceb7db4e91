// Which phase a name or a number in a file stands for.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/phase/timeline.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally::phase {
namespace {

constexpr std::array<std::string_view, 7> kCholec80{
    "Preparation",           "CalotTriangleDissection", "ClippingCutting",
    "GallbladderDissection", "GallbladderPackaging",    "CleaningCoagulation",
    "GallbladderRetraction"};

std::optional<Phase> number_in(std::string_view spelling) {
  const std::optional<double> number = parse_real(spelling);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= kNumberLimit) return {};
  return static_cast<Phase>(*number);
}

// "Clipping cutting" is "ClippingCutting", and "2.0" is "2".
std::string key_of(std::string_view spelling) {
  if (const auto number = number_in(spelling)) return std::to_string(*number);
  std::string key = to_lower(spelling);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return key;
}

std::map<std::string, Phase> cholec80_keys() {
  std::map<std::string, Phase> keys;
  for (Phase phase = 0; phase < std::ssize(kCholec80); ++phase) {
    keys[key_of(kCholec80[phase])] = keys[std::to_string(phase)] = phase;
  }
  return keys;
}

}  // namespace

Vocabulary::Vocabulary(const TaskSpec& spec, const std::set<std::string>& reference_spellings) {
  if (spec.classes.empty()) {
    infer(reference_spellings);
  } else {
    declare(spec.classes);
  }
  for (const std::string& spelling : reference_spellings) {
    if (by_key_.contains(key_of(spelling))) set_.real.insert(by_key_.at(key_of(spelling)));
  }
  // Outside a benchmark the references may be one video, which need not have all of Cholec80's.
  if (spec.of_benchmark || naming_ != Naming::kCholec80) return;
  for (const auto& [key, phase] : by_key_) set_.real.insert(phase);
}

void Vocabulary::declare(const std::vector<ClassSpec>& classes) {
  for (Phase phase = 0; phase < std::ssize(classes); ++phase) {
    const ClassSpec& declared = classes[phase];
    set_.names[phase] = declared.name;
    by_key_[key_of(declared.name)] = phase;
    for (const std::string& alias : declared.aliases) by_key_[key_of(alias)] = phase;
    for (const Label label : declared.labels) by_key_[std::to_string(label)] = phase;
  }
  for (const auto& [phase, name] : set_.names) {
    if (classes[phase].labels.empty() && !number_in(name)) {
      by_key_.try_emplace(std::to_string(phase), phase);
    }
  }
}

void Vocabulary::infer(const std::set<std::string>& spellings) {
  const std::map<std::string, Phase> cholec80 = cholec80_keys();
  const bool numbers = std::ranges::all_of(
      spellings, [](const std::string& spelling) { return number_in(spelling).has_value(); });
  if (std::ranges::all_of(spellings, [&](const auto& s) { return cholec80.contains(key_of(s)); })) {
    by_key_ = cholec80;
  }
  naming_ = numbers ? Naming::kNumbers : by_key_.empty() ? Naming::kNames : Naming::kCholec80;
  for (const std::string& spelling : spellings) {
    const Phase unless_known =
        numbers ? *number_in(spelling) : static_cast<Phase>(set_.names.size());
    const Phase phase = by_key_.try_emplace(key_of(spelling), unless_known).first->second;
    set_.names.try_emplace(phase, naming_ == Naming::kNumbers    ? std::to_string(phase)
                                  : naming_ == Naming::kCholec80 ? std::string(kCholec80[phase])
                                                                 : spelling);
  }
}

std::vector<std::string> Vocabulary::classes() const {
  std::vector<std::string> names;
  for (const auto& [phase, name] : set_.names) names.push_back(name);
  return names;
}

std::vector<Phase> Vocabulary::phases_of(const Timeline& timeline, Diagnostics& diagnostics) const {
  std::vector<Phase> phases;
  std::vector<std::string> unknown;
  std::map<std::string, Phase> invented;
  for (const std::string& spelling : timeline.spellings) {
    const std::string key = key_of(spelling);
    const std::optional<Phase> number = number_in(spelling);
    if (const auto known = by_key_.find(key); known != by_key_.end()) {
      phases.push_back(known->second);
    } else if (naming_ == Naming::kNumbers ? number.has_value()
                                           : naming_ == Naming::kNames && !parse_real(spelling)) {
      const Phase next = number.value_or(kNumberLimit + static_cast<Phase>(invented.size()));
      phases.push_back(invented.try_emplace(key, next).first->second);
      diagnostics.warn({.code = "unknown-phase",
                        .file = timeline.file_name,
                        .message = formatted("No reference has phase {}, so its frames are wrong.",
                                             excerpt(spelling)),
                        .remedy = "Check that both sides name or number the phases alike."});
    } else {
      unknown.push_back(excerpt(spelling));
    }
  }
  if (unknown.empty()) return phases;
  std::vector<Choice> choices;
  if (naming_ == Naming::kCholec80 && unknown == std::vector{excerpt("7")} &&
      std::ranges::count(timeline.spellings, "0") == 0) {
    choices = {{"the prediction numbers the phases from 1", {{"predicted_labels", "one_higher"}}}};
  }
  fail({.code = "unknown-phase",
        .file = timeline.file_name,
        .message = formatted("Found {} where the phases are {}.", list_some(unknown),
                             list_some(classes())),
        .remedy = "Name or number the phases as the task does.",
        .choices = choices});
}

}  // namespace voxtally::phase
