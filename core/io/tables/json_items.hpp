// Small operations on the lists and fields of published JSON.
#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "io/tables/json.hpp"

namespace voxtally {

/// Null for a blank text, which is how "not reported" is written.
Json text_or_null(std::string_view value);

/// The first object of the list whose field `key` is `value`, or null.
const Json* find_item(const Json& list, std::string_view key, const Json& value);

void remove_items(Json& list, const std::function<bool(const Json&)>& unwanted);

/// A copy with these fields alone.
Json fields_of(const Json& object, std::initializer_list<const char*> keys);

}  // namespace voxtally
