// Finding a case among ascending ids.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace voxtally {

/// Where `id` is in `ascending`. Fastest when a thread asks for its cases in order.
std::optional<std::size_t> find_case(std::span<const std::string> ascending, const std::string& id);

}  // namespace voxtally
