// The cases of an evaluator as bytes, bit for bit, so that they can go to another process.
#pragma once

#include <string>

#include "dataset/arrays/array_cases.hpp"

namespace voxtally {

std::string encode_cases(const ArrayCases::Cases& cases);

/// Throws an Error where the bytes were cut short or changed.
ArrayCases::Cases decode_cases(std::string bytes);

}  // namespace voxtally
