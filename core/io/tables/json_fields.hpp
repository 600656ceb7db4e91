// Structs to JSON and back. A struct's `fields` function lists its members once, in the order of
// the file, and serves both ways:
//
//   void fields(JsonFields& json, Gap& gap) { JSON_FIELDS(gap.value, gap.interval.low); }
//
// A member's key is its own name, except that `class_name` is "class". NaN and an empty
// std::optional are null.
#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "io/tables/json.hpp"

#define JSON_FIELDS(...) json.members<JsonFields::kPlain>(#__VA_ARGS__, __VA_ARGS__)
/// An empty text or a zero is null.
#define JSON_NULLABLE(...) json.members<JsonFields::kNullable>(#__VA_ARGS__, __VA_ARGS__)
/// What is empty, zero or false has no key.
#define JSON_OPTIONAL(...) json.members<JsonFields::kOptional>(#__VA_ARGS__, __VA_ARGS__)

namespace voxtally {

template <class Value>
Json json_of(const Value& value);
/// Throws a Json::exception where a field is missing or of another type.
template <class Value>
void read_into(const Json& json, Value& value);

class JsonFields {
 public:
  enum Presence : std::uint8_t { kPlain, kNullable, kOptional };

  /// Reads from `source` or, with none, writes.
  explicit JsonFields(const Json* source = nullptr) : source_(source) {}

  template <Presence presence, class... Values>
  void members(std::string_view names, Values&... values) {
    (member<presence>(take_key(names), values), ...);
  }

  template <Presence presence = kPlain, class Value>
  void member(std::string_view key, Value& value) {
    if (source_ == nullptr) {
      bool is_blank = false;
      if constexpr (presence != kPlain) is_blank = is_default(value);
      if (is_blank && presence == kOptional) return;
      add(key, is_blank ? Json() : json_of(value));
    } else if (presence == kOptional ? source_->contains(key)
                                     : presence == kPlain || !source_->at(key).is_null()) {
      read_into(source_->at(key), value);
    }
  }

  /// Writes a value that is no member. `key` outlives this.
  void add(std::string_view key, Json value) { written_.emplace_back(key, std::move(value)); }

  /// Writes the format's name and version, which `require_format` checks before any reading.
  void format(std::string_view name, int version) {
    add("format", name);
    add("version", version);
  }

  /// Whether the object that is read has the key or, in writing, `present`.
  [[nodiscard]] bool has(std::string_view key, bool present) const {
    return source_ == nullptr ? present : source_->contains(key);
  }

  Json take_object() {
    Json object = Json::object();
    // An object that grows copies all that it holds.
    auto& items = object.get_ref<Json::object_t&>();
    items.reserve(written_.size());
    for (auto& [key, value] : written_) items.emplace_back(key, std::move(value));
    return object;
  }

 private:
  static std::string_view take_key(std::string_view& names) {
    std::string_view key = names.substr(0, names.find(','));
    names.remove_prefix(std::min(key.size() + 1, names.size()));
    key.remove_prefix(key.rfind('.') + 1);
    return key == "class_name" ? "class" : key;
  }

  template <class Value>
  static bool is_default(const Value& value) {
    if constexpr (std::ranges::range<Value>) {
      return value.empty();
    } else {
      return !value;
    }
  }

  const Json* source_;
  std::vector<std::pair<std::string_view, Json>> written_;
};

template <class Value>
concept HasFields = requires(JsonFields& json, Value& value) { fields(json, value); };
template <class Value>
concept IsOptional = std::same_as<Value, std::optional<typename Value::value_type>>;
/// A map or a list of pairs, whose keys are text.
template <class Value>
concept IsKeyed = std::same_as<std::decay_t<typename Value::value_type::first_type>, std::string>;
template <class Value>
concept IsList = std::same_as<Value, std::vector<typename Value::value_type>>;

template <class Value>
Json json_of(const Value& value) {
  if constexpr (HasFields<Value>) {
    JsonFields json;
    fields(json, const_cast<Value&>(value));  // Writing changes no member.
    return json.take_object();
  } else if constexpr (IsOptional<Value>) {
    return value ? json_of(*value) : Json();
  } else if constexpr (IsKeyed<Value>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = json_of(item);
    return object;
  } else if constexpr (IsList<Value>) {
    Json::array_t list;
    list.reserve(value.size());
    for (const auto& item : value) list.push_back(json_of(item));
    return list;
  } else {
    return value;
  }
}

template <class Value>
void read_into(const Json& json, Value& value) {
  if constexpr (HasFields<Value>) {
    JsonFields object(&json);
    fields(object, value);
  } else if constexpr (IsOptional<Value>) {
    value.reset();
    if (!json.is_null()) read_into(json, value.emplace());
  } else if constexpr (IsKeyed<Value>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      read_into(item, value.insert(value.end(), {key, {}})->second);
    }
  } else if constexpr (IsList<Value>) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) {
      read_into(item, value.emplace_back());
    }
  } else if constexpr (std::same_as<Value, double>) {
    value = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
  } else {
    json.get_to(value);
  }
}

}  // namespace voxtally
