#include "io/tables/fields.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kLongestId = 100;

const Json& empty_object() {
  static const Json empty = Json::object();
  return empty;
}

bool is_id(std::string_view value) {
  const std::string lower = to_lower(value);
  return !lower.empty() && lower.size() <= kLongestId && lower.find_first_of("._-") != 0 &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos;
}

bool is_within(const Json& value, double lowest, double highest) {
  return value.is_number() && value.get<double>() >= lowest && value.get<double>() <= highest;
}

template <class Test>
bool is_list_of(const Json& value, const Test& test) {
  return value.is_array() && std::all_of(value.begin(), value.end(), test);
}

std::string range_text(double lowest, double highest) {
  return formatted("from {} to {}", format_real(lowest), format_real(highest));
}

}  // namespace

Fields::Fields(const Json& object, std::string file_name, Diagnostics& diagnostics,
               std::string path)
    : object_(&object),
      file_name_(std::move(file_name)),
      diagnostics_(&diagnostics),
      path_(std::move(path)) {
  if (object.is_object()) return;
  reject("", formatted("Expected an object, and found a JSON {}.", object.type_name()),
         "Write its fields between { and }.");
  object_ = &empty_object();
}

const Json* Fields::find(std::string_view key) const {
  const auto found = object_->find(key);
  return found == object_->end() || found->is_null() ? nullptr : &*found;
}

std::string Fields::path_of(std::string_view key) const {
  return formatted("{}{}{}", path_, path_.empty() || key.empty() ? "" : ".", key);
}

void Fields::reject(std::string_view key, std::string message, std::string remedy) const {
  diagnostics_->add({.code = "bad-field",
                     .file = file_name_,
                     .place = path_of(key),
                     .message = std::move(message),
                     .remedy = std::move(remedy)});
}

void Fields::expected(std::string_view key, std::string_view what) const {
  reject(key, formatted("Found {}.", find(key)->dump(-1, ' ', true).substr(0, 60)),
         formatted("Give {}.", what));
}

bool Fields::has(std::string_view key) const { return find(key) != nullptr; }

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> names;
  for (const auto& item : object_->items()) names.push_back(item.key());
  return names;
}

void Fields::require(std::string_view key) const {
  if (!has(key)) reject(key, "This field is missing.", "Add it.");
}

void Fields::allow_only(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(allowed, key) > 0) continue;
    reject(key, "There is no such field.", formatted("Use any of {}.", join(allowed, ", ")));
  }
}

bool Fields::has_number(std::string_view key) const { return has(key) && find(key)->is_number(); }

std::string Fields::string(std::string_view key, std::string fallback) const {
  const Json* value = find(key);
  if (value != nullptr && value->is_string()) return value->get<std::string>();
  if (value != nullptr) expected(key, "text in double quotes");
  return fallback;
}

std::string Fields::id(std::string_view key) const {
  require(key);
  const Json* value = find(key);
  if (value == nullptr) return "";
  if (value->is_string() && is_id(value->get<std::string>())) return value->get<std::string>();
  expected(key, "an id of letters, digits, '.', '_' and '-' that starts with a letter or digit");
  return "";
}

std::string Fields::choice(std::string_view key, const std::vector<std::string>& choices) const {
  std::string chosen = string(key, choices.front());
  if (std::ranges::count(choices, chosen) > 0) return chosen;
  expected(key, "one of " + join(choices, ", "));
  return choices.front();
}

bool Fields::flag(std::string_view key, bool fallback) const {
  const Json* value = find(key);
  if (value != nullptr && value->is_boolean()) return value->get<bool>();
  if (value != nullptr) expected(key, "true or false");
  return fallback;
}

std::optional<double> Fields::number(std::string_view key, double lowest, double highest) const {
  const Json* value = find(key);
  if (value != nullptr && is_within(*value, lowest, highest)) return value->get<double>();
  if (value != nullptr) expected(key, "a number " + range_text(lowest, highest));
  return std::nullopt;
}

std::optional<std::int64_t> Fields::integer(std::string_view key, std::int64_t lowest,
                                            std::int64_t highest) const {
  const Json* value = find(key);
  if (value == nullptr) return std::nullopt;
  constexpr double kLargestExact = 0x1p53;
  const double low = std::max(static_cast<double>(lowest), -kLargestExact);
  const double high = std::min(static_cast<double>(highest), kLargestExact);
  if (is_within(*value, low, high) && std::trunc(value->get<double>()) == value->get<double>()) {
    return value->get<std::int64_t>();
  }
  expected(key, "a whole number " + range_text(low, high));
  return std::nullopt;
}

std::vector<std::string> Fields::strings(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) return {};
  if (is_list_of(*value, [](const Json& item) { return item.is_string(); })) {
    return value->get<std::vector<std::string>>();
  }
  expected(key, "a list of texts");
  return {};
}

std::vector<double> Fields::numbers(std::string_view key, double lowest, double highest) const {
  const Json* value = find(key);
  if (value == nullptr) return {};
  if (is_list_of(*value, [&](const Json& item) { return is_within(item, lowest, highest); })) {
    return value->get<std::vector<double>>();
  }
  expected(key, "a list of numbers " + range_text(lowest, highest));
  return {};
}

Fields Fields::object(std::string_view key) const {
  const Json* value = find(key);
  return {value != nullptr ? *value : empty_object(), file_name_, *diagnostics_, path_of(key)};
}

std::vector<Fields> Fields::objects(std::string_view key) const {
  const Json* value = find(key);
  std::vector<Fields> items;
  if (value == nullptr) return items;
  if (!value->is_array()) {
    expected(key, "a list of objects");
    return items;
  }
  for (const Json& item : *value) {
    items.emplace_back(item, file_name_, *diagnostics_,
                       formatted("{}[{}]", path_of(key), items.size()));
  }
  return items;
}

}  // namespace voxtally
