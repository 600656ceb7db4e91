// Reading by several threads: one file shared between two, and files that only one can reach.
#include <gtest/gtest.h>

#include <random>
#include <stdexcept>
#include <thread>

#include "files.hpp"
#include "io/files/read_ahead.hpp"
#include "io/files/served_file.hpp"

namespace voxtally {
namespace {

std::string numbered_piece(int number) {
  return std::string(number % 3 == 0 ? 0 : 1 + number * 37 % 3000, static_cast<char>(number));
}

// What the visitor sees of `count` pieces, with an error in place of piece `broken`.
std::string visited(int threads, int count, int broken) {
  ThreadPool pool(threads);
  int taken = 0;
  std::string held;
  const auto take = [&]() -> Piece {
    if (taken == broken) throw std::runtime_error("broken");
    EXPECT_LE(taken, count) << "The stream was read past its end.";
    if (taken++ == count) return {};
    held = numbered_piece(taken);
    return {{reinterpret_cast<const std::uint8_t*>(held.data()), held.size()},
            static_cast<std::uint64_t>(taken)};
  };
  std::string seen;
  const auto visit = [&](const Piece& piece) {
    seen.append(piece.bytes.begin(), piece.bytes.end()).append(std::to_string(piece.zeros));
  };
  while (threads > 1 && !pool.has_idle_thread()) std::this_thread::yield();
  try {
    visit_pieces(take, visit, pool);
  } catch (const std::runtime_error& error) {
    seen += error.what();
  }
  return seen;
}

TEST(ReadAhead, VisitsEveryPieceInOrderAndAnErrorAfterThoseBeforeIt) {
  for (const int count : {0, 1, 130, 1000}) {
    std::string expected;
    for (int number = 1; number <= count; ++number) {
      expected += numbered_piece(number) + std::to_string(number);
    }
    for (const int threads : {1, 2, 4}) {
      EXPECT_TRUE(visited(threads, count, -1) == expected) << count << " " << threads;
      EXPECT_TRUE(visited(threads, 2000, count) == expected + "broken") << count << " " << threads;
    }
  }
}

File for_this_thread_alone(const std::string& bytes) {
  File file = file_of("file", bytes);
  file.open = [open = file.open, owner = std::this_thread::get_id()] {
    EXPECT_EQ(std::this_thread::get_id(), owner);
    return open();
  };
  return file;
}

TEST(ServedFile, ThreadsReadSmallAndLargeFilesThroughTheOwner) {
  const std::vector<std::string> contents{"", "abcdef", "ghijkl",
                                          std::string(5 << 20, 'm') + "nop"};
  const std::vector<std::string> last_four{"", "cdef", "ijkl", "mnop"};
  std::vector<File> files;
  files.reserve(contents.size());
  for (const std::string& bytes : contents) {
    files.push_back(served_file(for_this_thread_alone(bytes)));
  }
  ThreadPool pool(2, ThreadPool::Owner::kServes);
  pool.for_each(40, [&](std::size_t round) {
    const File& file = files[round % 4];
    std::array<std::uint8_t, 10> bytes{};
    const auto reader = file.open();
    const std::size_t count = reader->read(std::max<std::uint64_t>(file.size, 4) - 4, bytes);
    EXPECT_EQ(std::string(bytes.begin(), bytes.begin() + count), last_four[round % 4]);
    EXPECT_EQ(reader->read(file.size, bytes), 0);
  });
  EXPECT_EQ(read_whole(files[1], 100), "abcdef");
}

TEST(ServedFile, ALargeFileReadsAlikeInPiecesOfAnySizeAndOrder) {
  std::mt19937 random(1);
  std::string content(5 << 20, '\0');
  for (char& byte : content) byte = static_cast<char>(random());
  const File file = served_file(for_this_thread_alone(content));
  ThreadPool pool(2, ThreadPool::Owner::kServes);
  pool.for_each(1, [&](std::size_t) {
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

TEST(ServedFile, IsCopiedAtOnceOnlyWhilePreloading) {
  int opened = 0;
  File file = file_of("file", "abcdef");
  file.open = [&opened, open = file.open] {
    ++opened;
    return open();
  };
  File preloaded;
  {
    const Preloading preloading(true);
    preloaded = served_file(file);
  }
  const File later = served_file(file);
  EXPECT_EQ(opened, 1);
  EXPECT_EQ(preloaded.name, file.name);
  EXPECT_EQ(read_whole(preloaded, 100), "abcdef");
  EXPECT_EQ(opened, 1);
  EXPECT_EQ(read_whole(later, 100), "abcdef");
  EXPECT_EQ(opened, 2);
}

}  // namespace
}  // namespace voxtally
