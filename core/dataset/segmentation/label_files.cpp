#include "dataset/segmentation/label_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/exports.hpp"
#include "dataset/segmentation/class_map.hpp"
#include "io/files/limits.hpp"
#include "io/files/paths.hpp"
#include "io/tables/json.hpp"

namespace voxtally {
namespace {

struct LabelList {
  TaskSpec named{};
  std::vector<double> ignored{};
  /// The colours of the background, which are no class's.
  std::vector<Label> background{};
};

Choice ignoring_the_file() {
  return {"the file is not about these masks", {{"label_file", "ignore"}}};
}

[[noreturn]] void fail_label_file(const File& file, const std::string& entry) {
  fail({.code = "bad-field",
        .file = file.name,
        .message = formatted("The entry '{}' does not give one class its labels.", entry),
        .remedy = "Correct it.",
        .choices = {ignoring_the_file()}});
}

std::vector<std::string> lines_in(const File& file) {
  const std::string whole = read_whole(file, kTextHeaderLimit.most);
  std::string_view content = whole;
  if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
  std::vector<std::string> lines;
  for (const std::string_view line : split(content, '\n')) {
    if (!trim(line).empty() && !line.starts_with('#')) lines.emplace_back(trim(line));
  }
  return lines;
}

void add_listed_class(LabelList& list, ClassSpec added, const File& file) {
  if (added.name.empty() || added.name == kAllClasses ||
      list.named.find_class(added.name) != nullptr) {
    fail_label_file(file, added.name);
  }
  list.named.classes.push_back(std::move(added));
}

// A broken file matters only if it was meant to list labels.
Json read_labelled_json(const File& file) {
  try {
    return read_json(file);
  } catch (const Error& error) {
    if (read_whole(file, kTextLimit.most).find("\"labels\"") == std::string::npos) return {};
    Problem problem = error.problems().front();
    problem.choices = {ignoring_the_file()};
    fail(std::move(problem));
  }
}

// Version 1 maps numbers to names. Version 2 maps names to a number or, for a region, to several.
LabelList read_dataset_json(const File& file) {
  const Json document = read_labelled_json(file);
  LabelList list;
  if (!document.is_object() || !document.contains("labels") || !document["labels"].is_object()) {
    return list;
  }
  for (const auto& [key, value] : document["labels"].items()) {
    ClassSpec added{.name = key};
    if (const auto label = parse_integer(key); label && value.is_string()) {
      added = {.name = value.get<std::string>(), .labels = {*label}};
    } else {
      for (const Json& item : value.is_array() ? value : Json::array({value})) {
        const auto own = parse_integer(item.is_string() ? item.get<std::string>() : item.dump());
        if (!own) fail_label_file(file, key);
        added.labels.push_back(*own);
      }
    }
    if (added.labels.empty()) fail_label_file(file, key);
    if (added.name == "ignore") {
      for (const Label label : added.labels) list.ignored.push_back(static_cast<double>(label));
    } else if (added.labels != std::vector<Label>{0}) {
      add_listed_class(list, std::move(added), file);
    }
  }
  return list;
}

// A line is a name or, from CVAT, name:red,green,blue:parts:actions. Its place is its index.
LabelList read_name_lines(const File& file) {
  LabelList list;
  Label index = 0;
  for (const std::string& line : lines_in(file)) {
    const std::vector<std::string_view> cells = split(line, ':');
    ClassSpec added{.name = std::string(trim(cells.front()))};
    if (added.name == "__ignore__") continue;
    if (cells.size() > 1 && !cells[1].empty()) {
      const std::vector<std::string_view> channels = split(cells[1], ',');
      Label colour = 0;
      for (const std::string_view typed : channels) {
        const Label channel = parse_integer(trim(typed)).value_or(-1);
        if (channels.size() != 3 || channel < 0 || channel > 255) fail_label_file(file, line);
        colour = colour * 256 + channel;
      }
      added.colours = {colour};
    }
    if (added.name == "background" || added.name == "_background_") {
      list.background = added.colours;
      continue;
    }
    added.labels = {++index};
    add_listed_class(list, std::move(added), file);
  }
  return list;
}

LabelList read_label_file(const std::optional<File>& file) {
  if (!file) return {};
  return has_extension(file->path, ".json") ? read_dataset_json(*file) : read_name_lines(*file);
}

/// The option `predicted_labels` that turns one list into the other, by their names.
std::string renumbering_between(const LabelList& reference, const LabelList& prediction,
                                const File& file) {
  std::vector<std::string> pairs;
  std::vector<std::string> unmatched;
  bool differs = false;
  for (const ClassSpec& own : prediction.named.classes) {
    const ClassSpec* const other = reference.named.find_class(own.name);
    if (other == nullptr || own.labels.size() != 1 || other->labels.size() != 1) {
      if (other == nullptr || own.labels != other->labels) unmatched.push_back(own.name);
      continue;
    }
    differs = differs || own.labels != other->labels;
    pairs.push_back(formatted("{}:{}", own.labels.front(), other->labels.front()));
    if (own.colours.empty()) continue;
    const Label colour = other->colours.empty() ? other->labels.front() : other->colours.front();
    differs = differs || own.colours.front() != colour;
    pairs.push_back(formatted("#{:06x}:{}", own.colours.front(), show_value(colour)));
  }
  if (unmatched.empty()) return differs ? join(pairs, ",") : "";
  fail({.code = "ambiguous-labels",
        .file = file.name,
        .message = formatted("It lists {}, which the references' list lacks or gives other labels.",
                             list_some(unmatched)),
        .remedy = "Declare the classes, and map the predictions to them with predicted_labels.",
        .choices = {{"labels of one number are the same", {{"label_file", "ignore"}}}}});
}

}  // namespace

bool is_label_file(std::string_view path) {
  const std::string_view name = base_name(path);
  return name == "dataset.json" || name == "labelmap.txt" || name == "class_names.txt";
}

void adopt_label_files(TaskSpec& spec, const std::optional<File>& reference,
                       const std::optional<File>& prediction, Diagnostics& diagnostics) {
  LabelList own = read_label_file(reference);
  const LabelList other = read_label_file(prediction);
  const bool has_own = !own.named.classes.empty();
  if (!has_own) own = other;
  const std::optional<File>& file = has_own ? reference : prediction;
  if (own.named.classes.empty() || !file) return;
  if (prediction && !other.named.classes.empty() && spec.options.word("predicted_labels").empty()) {
    spec.options.values["predicted_labels"] = renumbering_between(own, other, *prediction);
  }
  spec.classes = own.named.classes;
  spec.classes_file = file->name;
  if (!own.background.empty() && own.background.front() != 0 &&
      spec.options.word("background").empty()) {
    spec.options.values["background"] = formatted("#{:06x}", own.background.front());
  }
  std::vector<double> ignored = spec.options.numbers("ignore_labels");
  ignored.insert(ignored.end(), own.ignored.begin(), own.ignored.end());
  spec.options.values["ignore_labels"] = ignored;
  const std::string& renumbering = spec.options.word("predicted_labels");
  diagnostics.note({.code = "classes-read",
                    .file = file->name,
                    .message = formatted(
                        "This file gives the classes {}{}{}.", list_some(spec.class_names()),
                        own.ignored.empty() ? "" : ", and a label to ignore",
                        renumbering.empty() ? "" : "; predictions are renumbered " + renumbering)});
}

SegmentNames labelme_names(const Source& source, const File& file, const TaskSpec& spec) {
  const File* const listed = labelme_names_file(source, file);
  SegmentNames names;
  if (listed == nullptr || spec.of_benchmark) return names;
  for (Label label = 0; const std::string& name : lines_in(*listed)) {
    if (label > 0) names[label] = name;
    ++label;
  }
  return names;
}

std::vector<ClassSpec> parse_classes(std::span<const std::string> typed) {
  TaskSpec spec;
  for (const std::string& entry : typed) {
    const std::size_t equals = entry.rfind('=');
    ClassSpec added{.name = std::string(trim(std::string_view(entry).substr(0, equals)))};
    bool is_sound =
        !added.name.empty() && added.name != kAllClasses && spec.find_class(added.name) == nullptr;
    if (equals != std::string::npos) {
      for (const std::string_view item : split(std::string_view(entry).substr(equals + 1), ',')) {
        const std::optional<Label> value = parse_value(item);
        is_sound = is_sound && value;
        (trim(item).starts_with('#') ? added.colours : added.labels).push_back(value.value_or(0));
      }
      is_sound = is_sound && equals + 1 < entry.size();
    }
    if (!is_sound) {
      fail_option(formatted("'{}' does not declare a class.", entry),
                  "Give each class once, as liver=1 or kidney=2,3, by a name other than 'all'.");
    }
    spec.classes.push_back(std::move(added));
  }
  return spec.classes;
}

}  // namespace voxtally
