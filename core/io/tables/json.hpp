// Reading and writing JSON files. Include <nlohmann/json.hpp> only where values are touched.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "io/files/source.hpp"

namespace voxtally {

using Json = nlohmann::ordered_json;

/// Throws an Error on bad syntax, a repeated key or nesting past the limit.
Json parse_json(std::string_view bytes, const std::string& file_name);
Json read_json(const File& file);

/// Throws an Error unless the document is this format, at `newest_version` or an older one.
void require_format(const Json& document, std::string_view format, int newest_version,
                    const std::string& file_name);

/// Reals have ten significant digits, and NaN and infinity are null. An object or list that holds
/// no object takes one line, so that files stay short and differ line by line.
std::string dump_json(const Json& value);

}  // namespace voxtally
