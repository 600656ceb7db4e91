#include "base/sha256.hpp"

#include <gtest/gtest.h>

#include <boost/hash2/sha2.hpp>

namespace voxtally {
namespace {

TEST(Sha256Properties, AnyLengthInAnyPiecesMatchesBoost) {
  std::string message;
  for (std::size_t length = 0; length < 300; ++length) {
    boost::hash2::sha2_256 plain;
    plain.update(message.data(), length);
    const std::string expected = to_string(plain.result());
    for (const std::size_t piece : {1, 63, 64, 70, 300}) {
      Sha256 hash;
      for (std::size_t start = 0; start < length; start += piece) {
        hash.update(std::string_view(message).substr(start, piece));
      }
      ASSERT_EQ(hash.finish(), expected) << length << " bytes in pieces of " << piece;
    }
    message += static_cast<char>(length * 37);
  }
}

}  // namespace
}  // namespace voxtally
