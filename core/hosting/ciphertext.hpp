// The two forms of a file that age wrote: binary, and the same bytes in ASCII armour.
#pragma once

#include <string>

#include "io/files/source.hpp"

namespace voxtally {

bool is_age_file(const File& file);

/// Of the binary form. It is authenticated, so nobody without the key can make another that
/// decrypts to the same. Throws an Error where the armour is damaged.
std::string ciphertext_sha256(const File& file);

}  // namespace voxtally
