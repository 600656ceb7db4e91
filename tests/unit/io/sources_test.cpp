// Folders, zips and output files.
#include <sys/resource.h>
#include <zip.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "files.hpp"
#include "io/files/output.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

namespace fs = std::filesystem;

struct ZipEntry {
  std::string name;
  std::string content = "content";
  int method = Z_DEFLATED;
  std::string extra{};
  uLong attributes = 0;
};

std::string paths(const Source& source) {
  std::string listed;
  for (const File& file : source.files) listed += file.path + " ";
  return listed;
}

class Disk : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder_); }

  std::string at(const std::string& path) const { return folder_ + "/" + path; }
  std::string content(const std::string& path) const {
    return read_whole(open_source(at(path)).files.at(0), 1 << 20);
  }

  std::string zipped(const std::vector<ZipEntry>& entries) const {
    const zipFile zip = zipOpen64(at("made").c_str(), APPEND_STATUS_CREATE);
    for (const ZipEntry& entry : entries) {
      const zip_fileinfo info{.external_fa = entry.attributes};
      zipOpenNewFileInZip64(zip, entry.name.c_str(), &info, nullptr, 0, entry.extra.data(),
                            entry.extra.size(), nullptr, entry.method, 6, 1);
      zipWriteInFileInZip(zip, entry.content.data(), entry.content.size());
      zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return content("made");
  }

  Source zip_source(const std::vector<ZipEntry>& entries) const {
    return open_zip(file_of("s.zip", zipped(entries)));
  }

  std::string folder_ = testing::TempDir() + "voxtally-XXXXXX";
};

TEST(Source, NarrowsToAFolderOrAFile) {
  const Source source = memory_source("s", {{"a/y", "abc"}, {"a-b/x", ""}, {"a/b/x", ""}});
  EXPECT_EQ(paths(source.at("a")), "b/x y ");
  EXPECT_EQ(source.at("a").find("y")->name, "s/a/y");
  EXPECT_TRUE(source.at("a/y").single_file);
  EXPECT_EQ(paths(source.at("b")), "");
  EXPECT_EQ(source.find("a"), nullptr);
  EXPECT_EQ(hash_file(*source.find("a/y")).substr(0, 16), "ba7816bf8f01cfea");  // FIPS 180-2
  EXPECT_REFUSAL(read_whole(*source.find("a/y"), 2), "limit-exceeded");
}

TEST_F(Disk, AFolderIsListedInOrderWithoutLitter) {
  for (const char* const path : {"s/é/b", "s/a", "s/.DS_Store", "s/._a", "s/__MACOSX/a",
                                 "s/~$a.xlsx", "s/Thumbs.db", "s/.git/x"}) {
    write_atomically(at(path), "");
  }
  EXPECT_EQ(paths(open_source(at("s/"))), "a é/b ");
  EXPECT_REFUSAL(open_source(at("absent")), "not-found");
  write_atomically(at("s.tar.gz"), "");
  EXPECT_REFUSAL(open_source(at("s.tar.gz")), "unsupported-archive");
}

TEST_F(Disk, LinksAreFollowedOrRefused) {
  write_atomically(at("private/a"), "secret");
  fs::create_directory(at("s"));
  fs::create_symlink(at("private/a"), at("s/a"));
  fs::create_directory_symlink(at("s"), at("s/loop"));
  EXPECT_EQ(paths(open_source(at("s"))), "a ");
  EXPECT_REFUSAL(open_source(at("s"), Links::kRefuse), "unsafe-path");
  EXPECT_REFUSAL(open_source(at("s/a"), Links::kRefuse), "unsafe-path");
}

TEST_F(Disk, AFoldersOnlyZipIsOpened) {
  write_atomically(at("s/S.ZIP"),
                   zipped({{"s/"}, {"s/a.png"}, {"__MACOSX/s/._a.png"}, {"./s\\b"}}));
  EXPECT_EQ(paths(open_source(at("s"))), "s/a.png s/b ");
  EXPECT_REFUSAL(zip_source({}), "it is empty");
}

TEST_F(Disk, ZipNamesBecomeUtf8) {
  const auto crc = static_cast<std::uint32_t>(crc32(0, reinterpret_cast<const Bytef*>("\xB8"), 1));
  const std::string unicode_path =
      bytes_of<std::uint16_t>({0x7075, 8}) + "\1" + bytes_of(std::vector{crc}) + "肝";
  EXPECT_EQ(paths(zip_source({{"é"}, {"M\x81ller\xB0"}, {"\xB8", "", 0, unicode_path}})),
            "Müller░ é 肝 ");
}

TEST_F(Disk, ZipEntriesAreReadAtAnyOffset) {
  for (const int method : {0, Z_DEFLATED}) {
    const auto reader = zip_source({{"a", "0123456789", method}}).files[0].open();
    std::uint8_t bytes[3];
    for (const int offset : {4, 8, 0}) {
      EXPECT_EQ(reader->read(offset, bytes), offset == 8 ? 2U : 3U);
      EXPECT_EQ(bytes[0], '0' + offset);
    }
  }
}

TEST_F(Disk, UnsafeAndRepeatedZipEntriesAreErrors) {
  for (const char* const name : {"../a", "a/../../b", "/a", "..\\a", "C:\\a"}) {
    EXPECT_REFUSAL(zip_source({{name}}), "unsafe-path") << name;
  }
  EXPECT_REFUSAL(zip_source({{.name = "link", .attributes = 0120777UL << 16}}), "unsafe-path");
  EXPECT_REFUSAL(zip_source({{"a"}, {"./a"}}), "repeated-entry: s.zip/a");
}

TEST_F(Disk, ADamagedZipIsAnError) {
  const std::string bytes = zipped({{"a.nii", NiftiHeader({2, 1}).bytes + "\1\2", 0}});
  const auto read = [](const std::string& archive) {
    Diagnostics ignored;
    return read_mask({}, open_zip(file_of("s.zip", archive)).files.at(0), ignored);
  };
  const auto with_byte = [&](std::size_t offset, char byte) {
    return std::string(bytes).replace(offset, 1, 1, byte);
  };
  const std::size_t directory = bytes.find("PK\1\2");
  EXPECT_EQ(read(bytes).regions.size(), 2U);
  EXPECT_REFUSAL(read(with_byte(directory - 1, 0)), "checksum is wrong");
  EXPECT_REFUSAL(read(with_byte(directory + 8, 1)), "password");
  EXPECT_REFUSAL(read(with_byte(directory + 10, 14)), "compression method 14");
  EXPECT_REFUSAL(read(bytes.substr(0, bytes.size() - 22)), "its end is missing");
}

TEST_F(Disk, WritingKeepsLinksAndPermissions) {
  write_atomically(at("new/a"), "old");
  fs::permissions(at("new/a"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(at("new/a"), at("link"));
  write_atomically(at("link"), "new");
  EXPECT_EQ(content("new/a"), "new");
  EXPECT_EQ(fs::status(at("new/a")).permissions() & fs::perms::others_read, fs::perms::none);
  EXPECT_REFUSAL(write_atomically(at("new"), ""), "cannot-write");
}

#ifndef __EMSCRIPTEN__
TEST_F(Disk, AFullDiskLeavesTheOldFileAndNoDraft) {
  write_atomically(at("a"), "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{10, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string outcome = refusal([&] { write_atomically(at("a"), std::string(99, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(outcome.starts_with("cannot-write"));
  EXPECT_EQ(content("a"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(Disk, TwoWritersAtOnceLeaveOneWholeFile) {
  const std::string first(200'000, 'a');
  const std::string second(200'000, 'b');
  const auto keep_writing = [&](const std::string& bytes) {
    for (int round = 0; round < 10; ++round) {
      write_atomically(at("a"), bytes);
      const std::string found = content("a");
      EXPECT_TRUE(found == first || found == second);
    }
  };
  std::thread other(keep_writing, first);
  keep_writing(second);
  other.join();
}
#endif

TEST(TerminalText, ShowsWhatWouldActOnATerminal) {
  EXPECT_EQ(printable("é肝😀 \x1B[2J\n"), "é肝😀 \\x1b[2J\\x0a");
  EXPECT_EQ(printable("\xC2\x9B\xFF\xED\xA0\x80"), "\\xc2\\x9b\\xff\\xed\\xa0\\x80");
  EXPECT_EQ(printable("\xE2\x80\xAE"), "\\xe2\\x80\\xae");
}

}  // namespace
}  // namespace voxtally
