#include <gtest/gtest.h>

#include "base/base64.hpp"
#include "base/sha256.hpp"

namespace voxtally {
namespace {

TEST(KeyedSha256, GivesTheSecondVectorOfRfc4231) {
  EXPECT_EQ(keyed_sha256("Jefe", "what do ya want for nothing?"),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

TEST(Base64, GivesTheVectorsOfRfc4648) {
  EXPECT_EQ(from_base64(""), "");
  EXPECT_EQ(from_base64("Zg=="), "f");
  EXPECT_EQ(from_base64("Zm9v\r\nYmE=\n"), "fooba");
  EXPECT_EQ(from_base64("Zm9vYmFy"), "foobar");
  EXPECT_EQ(from_base64("Zm9v*mFy"), std::nullopt);
}

}  // namespace
}  // namespace voxtally
