#include "io/tables/json.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace voxtally {
namespace {

TEST(DumpJson, EscapesEveryByteOfKeysAndTextAsTheLibraryDoes) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string word = std::string("a") + static_cast<char>(byte) + "b";
    const Json value{{word, word}};
    EXPECT_EQ(dump_json(value), value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  }
}

}  // namespace
}  // namespace voxtally
