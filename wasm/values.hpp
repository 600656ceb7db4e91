// Copies of the module's data as JavaScript values.
#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <string>

namespace voxtally {

template <class Number>
emscripten::val copied(const char* array_type, const Number* numbers, std::size_t count) {
  return emscripten::val::global(array_type).new_(emscripten::typed_memory_view(count, numbers));
}

/// Embind's own conversion walks the text a byte at a time.
inline emscripten::val decoded(const std::string& utf8) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(utf8.data());
  return emscripten::val::global("TextDecoder")
      .new_()
      .call<emscripten::val>("decode", copied("Uint8Array", bytes, utf8.size()));
}

inline emscripten::val parsed(const std::string& json) {
  return emscripten::val::global("JSON").call<emscripten::val>("parse", decoded(json));
}

}  // namespace voxtally
