#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "base/text.hpp"
#include "measure/surface/areas.hpp"

namespace voxtally::surface {
namespace {

// The table's first axis is a code's highest bit, and it numbers a block's voxels backwards, which
// is one of the cube's symmetries.
TEST(RealSurfelAreas, MatchSurfaceDistanceAtThreeSpacings) {
  const char* const folder = std::getenv("VOXTALLY_TEST_DATA");
  if (folder == nullptr) GTEST_SKIP() << "VOXTALLY_TEST_DATA is not set.";
  const std::array areas{surfel_areas({}), surfel_areas({.spacing_mm = {3, 2, 1}}),
                         surfel_areas({.spacing_mm = {1.3, 0.7, 5}})};
  std::ifstream table(std::string(folder) + "/surfel-areas.csv");
  std::string line;
  std::getline(table, line);
  for (int code = 0; code < 256; ++code) {
    ASSERT_TRUE(std::getline(table, line));
    const auto cells = split(trim(line), ',');
    for (std::size_t spacing = 0; spacing < areas.size(); ++spacing) {
      EXPECT_NEAR(areas[spacing][code], parse_real(cells.at(spacing + 1)).value(), 1e-10) << code;
    }
  }
}

}  // namespace
}  // namespace voxtally::surface
