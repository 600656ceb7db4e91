#include "io/tables/json_items.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace voxtally {

Json text_or_null(std::string_view value) { return trim(value).empty() ? Json() : Json(value); }

const Json* find_item(const Json& list, std::string_view key, const Json& value) {
  for (const Json& item : list) {
    if (item.at(key) == value) return &item;
  }
  return nullptr;
}

void remove_items(Json& list, const std::function<bool(const Json&)>& unwanted) {
  std::erase_if(list.get_ref<Json::array_t&>(), unwanted);
}

Json fields_of(const Json& object, std::initializer_list<const char*> keys) {
  Json fields;
  for (const char* key : keys) fields[key] = object.at(key);
  return fields;
}

}  // namespace voxtally
