// Checking UTF-8, so that no other bytes reach a report or a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace voxtally {

/// The length of the longest prefix that is well-formed UTF-8.
std::size_t valid_utf8_length(std::string_view bytes);

/// The bytes with invalid UTF-8, controls and direction overrides written as \xNN.
std::string printable(std::string_view bytes);

/// The start of a file's text in quotes, for a message.
std::string excerpt(std::string_view bytes);

}  // namespace voxtally
