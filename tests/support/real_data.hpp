// Finding the real data sets, which are not part of the repository.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace voxtally {

/// A fixture whose tests are skipped, visibly, unless VOXTALLY_TEST_DATA names the data's folder.
class RealData : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("VOXTALLY_TEST_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "VOXTALLY_TEST_DATA is not set";
    folder_ = folder;
  }

  [[nodiscard]] std::string data_path(const std::string& path) const {
    return folder_ + "/" + path;
  }

 private:
  std::string folder_;
};

}  // namespace voxtally
