#include "base/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace voxtally {

std::optional<std::string> from_base64(std::string_view encoded) {
  std::string digits(encoded);
  std::erase_if(digits, [](unsigned char letter) { return letter <= ' ' || letter == '='; });
  std::string bytes(digits.size(), '\0');
  const auto [written, read] =
      boost::beast::detail::base64::decode(bytes.data(), digits.data(), digits.size());
  if (read != digits.size()) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

}  // namespace voxtally
