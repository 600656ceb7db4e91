#include "dataset/segmentation/segments.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "dataset/segmentation/label_files.hpp"
#include "io/images/images.hpp"

namespace voxtally {
namespace {

/// "Left kidney" and "left_kidney" are one name.
std::string segment_key(std::string_view name) {
  std::string key = to_lower(trim(name));
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return key;
}

std::string shown_name(const std::string& name, Label label) {
  return name.empty() ? std::to_string(label) : name;
}

bool is_default_name(const std::string& name, Label label) {
  std::string key = segment_key(name);
  std::erase(key, '_');
  const std::string number = std::to_string(label);
  return key == number || key == "segment" + number || key == "label" + number;
}

std::string describe_numbering(const SegmentNames& numbering) {
  std::vector<std::string> pairs;
  for (const auto& [label, name] : numbering) pairs.push_back(formatted("{} is {}", label, name));
  return list_some(pairs);
}

Choice by_number_choice() {
  return {"segments of one number are the same", {{"segments", "number"}}};
}

}  // namespace

Segments::Segments(const Source& source, const CaseFiles& files, const ReadContext& context,
                   const MaskSet* reference)
    : spec_(&context.task), source_name_(source.name) {
  if (spec_->options.flag("instances") || spec_->options.word("segments") == "number") return;
  for (const auto& [id, parts] : files) {
    const File& file = parts.front().file;
    if (!parts.front().part.empty()) continue;
    Diagnostics reported_later;
    reported_later.attempt([&] {
      SegmentNames names = read_segment_names(source, file);
      if (names.empty()) names = labelme_names(source, file, *spec_);
      add_file(names, file.name);
    });
  }
  const bool has_label_maps = std::ranges::any_of(
      files, [](const auto& entry) { return entry.second.front().part.empty(); });
  if (!has_label_maps) return;
  if (!spec_->classes.empty()) {
    match_declared(context);
  } else if (reference != nullptr) {
    match_reference(*reference);
  } else {
    by_name_ = !first_seen_.empty();
    for (const auto& [key, seen] : first_seen_) class_names_.push_back(seen.first);
    std::ranges::sort(class_names_, numbers_first);
  }
  const bool meets_names = reference_ != nullptr && !reference_->first_seen_.empty();
  if (reference == nullptr || (first_seen_.empty() && !meets_names)) return;
  context.diagnostics.note(
      {.code = "segments-matched",
       .file = source.name,
       .message = by_name_ ? "Segments are matched by name."
                           : formatted("Segments are matched by number: {}.",
                                       describe_numbering(meets_names ? reference_->numbering_
                                                                      : numbering_))});
}

void Segments::add_file(const SegmentNames& names, const std::string& file_name) {
  std::set<std::string> in_this_file;
  for (const auto& [label, stored] : names) {
    const std::string name = shown_name(stored, label);
    const std::string key = segment_key(name);
    only_default_names_ = only_default_names_ && is_default_name(name, label);
    const auto& [spelling, number] = first_seen_.try_emplace(key, name, label).first->second;
    const std::string& holder = numbering_.try_emplace(label, spelling).first->second;
    const bool is_repeat = !in_this_file.insert(key).second;
    if (renumbered_ || (holder == spelling && (is_repeat || number == label))) continue;
    renumbered_ = {
        .code = "ambiguous-segments",
        .file = file_name,
        .message = formatted("Segment {} is '{}' here, but {} in another file. The labels of a "
                             "plain label map may therefore mean either.",
                             label, name,
                             holder == spelling ? formatted("that is segment {}", number)
                                                : formatted("'{}'", holder)),
        .remedy = "Declare each class with its name and the label that it has in the label maps.",
        .choices = {by_number_choice()}};
  }
}

void Segments::require_one_numbering() const {
  if (renumbered_) fail(*renumbered_);
}

void Segments::match_declared(const ReadContext& context) {
  std::set<std::string> named;
  for (const auto& [key, seen] : first_seen_) {
    for (const std::string& own : classes_of(seen.first)) named.insert(own);
  }
  const bool numbers_only =
      only_default_names_ || std::ranges::all_of(spec_->classes, [](const ClassSpec& own) {
        return parse_integer(own.name).has_value();
      });
  const bool was_chosen = spec_->options.word("segments") == "name";
  by_name_ = !first_seen_.empty() && (was_chosen || !named.empty() || !numbers_only);
  if (was_chosen) return;
  if (!by_name_) {
    require_one_numbering();
    return;
  }
  // A segment of an unknown name may be a class that no segment names, if it has its label.
  const ClassMap by_label(context.task, {});
  std::vector<std::string> own;
  std::set<std::string> wanted;
  for (const auto& [key, seen] : first_seen_) {
    if (!classes_of(seen.first).empty()) continue;
    for (const std::string& name : by_label.classes_named(std::to_string(seen.second))) {
      if (named.contains(name)) continue;
      if (own.empty() || own.back() != seen.first) own.push_back(seen.first);
      wanted.insert(name);
    }
  }
  if (!own.empty()) fail_unmatched(own, {wanted.begin(), wanted.end()});
}

void Segments::match_reference(const MaskSet& reference) {
  reference_ = &reference.segments;
  const bool meets_segments = !reference_->first_seen_.empty();
  std::vector<std::string> wanted = reference.named_classes;
  if (!meets_segments)
    std::erase_if(wanted, [](const auto& name) { return parse_integer(name).has_value(); });
  if (wanted.empty()) {
    require_one_numbering();
    return;
  }
  if (first_seen_.empty() && !meets_segments) return;
  class_names_ = reference.named_classes;
  std::erase_if(wanted, [&](const auto& name) { return first_seen_.contains(segment_key(name)); });
  std::vector<std::string> own;
  for (const auto& [key, seen] : first_seen_) {
    if (classes_of(seen.first).empty()) own.push_back(seen.first);
  }
  const bool was_chosen = spec_->options.word("segments") == "name" && !first_seen_.empty();
  // Default names say no more than the labels of a label map do.
  if (meets_segments && !was_chosen && own.size() == first_seen_.size() &&
      (only_default_names_ || reference_->only_default_names_)) {
    require_one_numbering();
    reference_->require_one_numbering();
    return;
  }
  by_name_ = true;
  if (!was_chosen && !own.empty() && !wanted.empty()) fail_unmatched(own, wanted);
}

void Segments::fail_unmatched(const std::vector<std::string>& own,
                              const std::vector<std::string>& wanted) const {
  std::vector<Choice> choices{{"only segments of one name are the same", {{"segments", "name"}}}};
  // The names of class files come with no numbers.
  if (reference_ == nullptr || !reference_->numbering_.empty())
    choices.push_back(by_number_choice());
  fail({.code = "ambiguous-segments",
        .file = source_name_,
        .message = formatted("No class is called {}, and no segment is called {}. They may be the "
                             "same structures under other names.",
                             list_some(own), list_some(wanted)),
        .remedy = "Rename the segments, or declare their names as aliases of the classes.",
        .choices = std::move(choices)});
}

// Among declared classes, a segment also belongs to each union that holds its class's labels.
std::vector<std::string> Segments::classes_of(const std::string& name) const {
  const std::string key = segment_key(name);
  const auto is_name = [&](const std::string& other) { return segment_key(other) == key; };
  std::vector<std::string> found;
  if (spec_->classes.empty())
    std::ranges::copy_if(class_names_, std::back_inserter(found), is_name);
  for (const ClassSpec& part : spec_->classes) {
    if (!is_name(part.name) && std::ranges::none_of(part.aliases, is_name)) continue;
    for (const ClassSpec& whole : spec_->classes) {
      const auto is_held = [&](Label label) { return std::ranges::count(whole.labels, label) > 0; };
      if (&whole == &part || (!part.labels.empty() && std::ranges::all_of(part.labels, is_held))) {
        found.push_back(whole.name);
      }
    }
  }
  return found;
}

ClassMasks Segments::by_name(Mask mask, const ClassMap& class_map) const {
  const std::vector<double>& ignored = spec_->options.numbers("ignore_labels");
  ClassMasks masks{.grid = mask.grid};
  for (auto& [label, region] : mask.regions) {
    const std::string name = shown_name(mask.names[label], label);
    const std::vector<std::string> classes = classes_of(name);
    const bool is_declared = !spec_->classes.empty() && !classes.empty();
    if (reference_ == nullptr && !is_declared && std::ranges::count(ignored, label) > 0) {
      class_map.add_named(masks, std::to_string(label), std::move(region));
      continue;
    }
    if (classes.empty()) masks.unknown.insert(name);
    for (const std::string& own : classes) masks.classes[own] = unite(masks.of(own), region);
  }
  return masks;
}

ClassMasks Segments::name_labels(ClassMasks masks) const {
  if (class_names_.empty()) return masks;
  const Segments& named = reference_ != nullptr ? *reference_ : *this;
  const bool is_binary = masks.classes.size() == 1 && named.numbering_.size() == 1;
  std::vector<std::string> strays;
  for (auto& [number, region] : std::exchange(masks.classes, {})) {
    named.require_one_numbering();
    if (named.numbering_.empty()) {
      fail({.code = "unknown-class",
            .file = source_name_,
            .message = "The references name their classes, and a file here only numbers them.",
            .remedy = "Name its segments, or give each class its labels in a benchmark."});
    }
    auto segment = named.numbering_.find(parse_integer(number).value_or(0));
    if (is_binary && mark_the_same(std::to_string(named.numbering_.begin()->first), number)) {
      segment = named.numbering_.begin();
    }
    if (segment != named.numbering_.end()) {
      masks.classes[segment->second] = unite(masks.of(segment->second), region);
    } else if (reference_ == nullptr || spec_->options.word("labels") == "all") {
      masks.classes[number] = std::move(region);
    } else {
      strays.push_back(number);
    }
  }
  if (!strays.empty() && spec_->options.word("labels") == "auto" && !spec_->of_benchmark) {
    fail({.code = "ambiguous-segments",
          .file = source_name_,
          .message = formatted("No segment has the number {}. The reference's are: {}.",
                               list_some(strays), describe_numbering(named.numbering_)),
          .remedy = "If the classes are numbered otherwise, map them with predicted_labels.",
          .choices = {{"only the segments are classes", {{"labels", "reference"}}},
                      {"the other labels are classes too", {{"labels", "all"}}}}});
  }
  masks.unknown.insert(strays.begin(), strays.end());
  return masks;
}

}  // namespace voxtally
