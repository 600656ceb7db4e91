#include "hosting/ciphertext.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/sha256.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kArmourBegin = "-----BEGIN AGE ENCRYPTED FILE-----";
constexpr std::string_view kArmourEnd = "-----END AGE ENCRYPTED FILE-----";
constexpr std::uint64_t kMostArmourBytes = std::uint64_t{1} << 30;

// age allows 1,024 bytes of white space before the armour.
std::string opening_of(const File& file) {
  std::string start(4096, '\0');
  start.resize(file.open()->read(0, {reinterpret_cast<std::uint8_t*>(start.data()), start.size()}));
  return start;
}

bool is_armoured(const File& file) {
  return opening_of(file).find(kArmourBegin) != std::string::npos;
}

}  // namespace

bool is_age_file(const File& file) {
  return opening_of(file).starts_with("age-encryption.org/v1\n") || is_armoured(file);
}

std::string ciphertext_sha256(const File& file) {
  if (!is_armoured(file)) return hash_file(file);
  const std::string whole = read_whole(file, kMostArmourBytes);
  const std::size_t begin = whole.find(kArmourBegin) + kArmourBegin.size();
  const std::string_view body =
      std::string_view(whole).substr(begin, whole.find(kArmourEnd, begin) - begin);
  if (auto bytes = from_base64(body)) return sha256(*bytes);
  fail({.code = "not-encrypted",
        .file = file.name,
        .message = "The armour of this file is damaged.",
        .remedy = "Encrypt the predictions again."});
}

}  // namespace voxtally
