#include "io/files/served_file.hpp"

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>
#include <thread>

#include "base/thread_pool.hpp"
#include "files.hpp"

namespace voxtally {
namespace {

File for_this_thread_alone(const std::string& bytes) {
  File file = file_of("file", bytes);
  file.open = [open = file.open, owner = std::this_thread::get_id()] {
    EXPECT_EQ(std::this_thread::get_id(), owner);
    return open();
  };
  return file;
}

TEST(ServedFile, ThreadsReadSmallAndLargeFilesThroughTheMainThread) {
  const std::vector<std::string> contents{"", "abcdef", "ghijkl",
                                          std::string(5 << 20, 'm') + "nop"};
  const std::vector<std::string> last_four{"", "cdef", "ijkl", "mnop"};
  std::vector<File> files;
  files.reserve(contents.size());
  for (const std::string& bytes : contents) {
    files.push_back(served_file(for_this_thread_alone(bytes)));
  }
  const auto read_end = [&](std::size_t round) {
    const File& file = files[round % 4];
    std::array<std::uint8_t, 10> bytes{};
    const auto reader = file.open();
    const std::size_t count = reader->read(std::max<std::uint64_t>(file.size, 4) - 4, bytes);
    EXPECT_EQ(std::string(bytes.begin(), bytes.begin() + count), last_four[round % 4]);
    EXPECT_EQ(reader->read(file.size, bytes), 0);
  };
  ThreadPool pool(2);
  serve_during([&] { pool.for_each(40, read_end); });
  EXPECT_EQ(read_whole(files[1], 100), "abcdef");
}

TEST(ServedFile, ALargeFileReadsAlikeInPiecesOfAnySizeAndOrder) {
  std::mt19937 random(1);
  std::string content(5 << 20, '\0');
  for (char& byte : content) byte = static_cast<char>(random());
  const File file = served_file(for_this_thread_alone(content));
  serve_during([&] {
    const auto reader = file.open();
    std::size_t offset = 0;
    for (int round = 0; round < 300; ++round) {
      if (round % 20 == 0 || offset == content.size()) offset = random() % content.size();
      std::vector<std::uint8_t> bytes(random() % (round % 7 == 0 ? 1'000'000 : 100'000));
      const std::string expected = content.substr(offset, bytes.size());
      bytes.resize(reader->read(offset, bytes));
      ASSERT_TRUE(std::string(bytes.begin(), bytes.end()) == expected) << offset;
      offset += bytes.size();
    }
  });
}

TEST(ServedFile, AFailureOnTheMainThreadReachesTheCallerAndEndsTheServing) {
  const auto refuse = [] { on_main_thread([] { throw std::runtime_error("refused"); }); };
  EXPECT_THROW(serve_during(refuse), std::runtime_error);
  EXPECT_FALSE(is_serving());
}

}  // namespace
}  // namespace voxtally
