// Writing files so that a kill, a full disk or a second run leaves the old file or the new one.
#pragma once

#include <string>
#include <string_view>

namespace voxtally {

/// Creates missing folders. Throws an Error where the file cannot be written.
void write_atomically(const std::string& path, std::string_view bytes);

/// A user's text with control characters and invalid UTF-8 made visible, for a terminal.
std::string terminal_text(std::string_view value);

}  // namespace voxtally
