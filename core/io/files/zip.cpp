// Zip and zip64 archives through minizip. Entries are unpacked as they are read, never to a disk.
#include <unzip.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <exception>

#include "base/error.hpp"
#include "base/format.hpp"
#include "io/compression/deflate64.hpp"
#include "io/files/bytes.hpp"
#include "io/files/limits.hpp"
#include "io/files/paths.hpp"
#include "io/files/source.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

constexpr std::uint32_t kEntrySignature = 0x04034b50;
constexpr std::uint32_t kEndSignature = 0x06054b50;
constexpr std::uint32_t kZip64EndSignature = 0x06064b50;
constexpr std::uint32_t kLocatorSignature = 0x07064b50;
constexpr std::uint64_t kEntryHeaderBytes = 30;
constexpr std::uint64_t kDirectoryHeaderBytes = 46;
constexpr uLong kDeflate64 = 9;
constexpr std::string_view kNoEntries = "It is not a zip, it is empty, or its end is missing.";

// On each opening minizip searches backwards through the file's last 64 KiB, in small steps. That
// end is read once for all entries, because every read is slow in a browser.
struct ZipFile {
  explicit ZipFile(File archive) : file(std::move(archive)) {
    constexpr std::uint64_t kSearchedBytes = 1 << 16;
    tail_start = file.size - std::min(file.size, kSearchedBytes);
    tail.resize(file.size - tail_start);
    tail.resize(file.open()->read(tail_start, tail));
    count_one_disk();
  }

  // Windows and OneDrive write a zip64 locator that counts no disks, and minizip wants one. The
  // count ends the locator, and the end record follows it.
  void count_one_disk() {
    constexpr std::size_t kLocatorBytes = 20;
    for (std::size_t end = tail.size(); end >= kLocatorBytes + 4; --end) {
      const std::size_t at = end - 4;
      if (load<std::uint32_t>(&tail[at]) != kEndSignature) continue;
      if (load<std::uint32_t>(&tail[at - kLocatorBytes]) == kLocatorSignature &&
          load<std::uint32_t>(&tail[at - 4]) == 0) {
        tail[at - 4] = 1;
      }
      return;
    }
  }

  File file;
  std::uint64_t tail_start;
  std::vector<std::uint8_t> tail;
};

// An open archive. minizip reads headers a field at a time, so its reads pass through a buffer.
class Archive {
 public:
  explicit Archive(std::shared_ptr<const ZipFile> zip) : zip_(std::move(zip)) {
    zlib_filefunc64_def calls{};
    calls.opaque = this;
    calls.zopen64_file = [](void* self, const void*, int) { return self; };
    calls.zread_file = [](void* self, void*, void* bytes, uLong count) -> uLong {
      return static_cast<Archive*>(self)->read({static_cast<std::uint8_t*>(bytes), count});
    };
    calls.ztell64_file = [](void* self, void*) -> ZPOS64_T {
      return static_cast<Archive*>(self)->position_;
    };
    calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
      static_cast<Archive*>(self)->seek(offset, origin);
      return 0;
    };
    calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
    handle_ = unzOpen2_64("", &calls);
    check(handle_ != nullptr, zip_->file.name, kNoEntries);
  }
  ~Archive() { unzClose(handle_); }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  [[nodiscard]] unzFile handle() const { return handle_; }

  /// Where in the file the record lies that minizip last went to.
  [[nodiscard]] std::uint64_t record_start() const { return record_start_; }

  std::uint32_t number_at(std::uint64_t offset) {
    std::array<std::uint8_t, 4> bytes{};
    position_ = offset;
    read(bytes);
    return load<std::uint32_t>(bytes.data());
  }

  void check(bool succeeded, const std::string& name, std::string_view message) const {
    if (succeeded) return;
    if (read_error_) std::rethrow_exception(read_error_);
    fail({.code = "damaged-zip",
          .file = name,
          .message = std::string(message),
          .remedy = "Make the zip again, or copy it again."});
  }

 private:
  void seek(std::uint64_t offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_SET) position_ = 0;
    if (origin == ZLIB_FILEFUNC_SEEK_END) position_ = zip_->file.size;
    position_ += offset;
    if (origin == ZLIB_FILEFUNC_SEEK_SET) record_start_ = position_;
  }

  // The bytes from the position on: `wanted` or more, unless the file ends first.
  Bytes fetch(std::size_t wanted) {
    constexpr std::size_t kBufferBytes = 1 << 16;
    if (position_ >= zip_->tail_start + zip_->tail.size()) return {};
    if (position_ >= zip_->tail_start)
      return Bytes(zip_->tail).subspan(position_ - zip_->tail_start);
    if (position_ < buffer_start_ || position_ + wanted > buffer_start_ + buffer_.size()) {
      if (!reader_) reader_ = zip_->file.open();
      buffer_start_ = position_;
      buffer_.resize(std::max(kBufferBytes, wanted));
      buffer_.resize(reader_->read(position_, buffer_));
    }
    return Bytes(buffer_).subspan(position_ - buffer_start_);
  }

  // An exception must not pass through minizip's C frames, so it waits for `check`.
  std::size_t read(std::span<std::uint8_t> bytes) noexcept {
    try {
      const Bytes held = fetch(bytes.size());
      const std::size_t count = std::min(held.size(), bytes.size());
      std::copy_n(held.begin(), count, bytes.begin());
      position_ += count;
      return count;
    } catch (...) {
      read_error_ = std::current_exception();
      buffer_.clear();
      return 0;
    }
  }

  std::shared_ptr<const ZipFile> zip_;
  std::unique_ptr<Reader> reader_;
  std::uint64_t position_ = 0;
  std::uint64_t record_start_ = 0;
  std::uint64_t buffer_start_ = 0;
  std::vector<std::uint8_t> buffer_;
  std::exception_ptr read_error_;
  unzFile handle_ = nullptr;
};

struct Entry {
  std::string name;
  std::uint64_t size;
  unz64_file_pos place;
  std::uint32_t crc;
  bool is_deflate64;
};

// minizip declines the method, but only after it has gone to the entry's own header.
std::unique_ptr<Reader> open_deflate64_entry(const std::shared_ptr<const ZipFile>& zip,
                                             const Entry& entry) {
  Archive archive(zip);
  unzGoToFilePos64(archive.handle(), &entry.place);
  unzOpenCurrentFile(archive.handle());
  const std::uint64_t header = archive.record_start();
  archive.check(archive.number_at(header) == kEntrySignature, entry.name,
                "The entry does not match the zip's directory.");
  // The header ends with the lengths of the name and of the extra fields that follow it.
  const std::uint32_t lengths = archive.number_at(header + kEntryHeaderBytes - 4);
  File data = zip->file;
  data.name = entry.name;
  return open_deflate64(std::move(data),
                        header + kEntryHeaderBytes + (lengths & 0xFFFF) + (lengths >> 16),
                        entry.size, entry.crc);
}

class EntryReader final : public Reader {
 public:
  EntryReader(std::shared_ptr<const ZipFile> zip, Entry entry)
      : archive_(std::move(zip)), entry_(std::move(entry)) {
    rewind();
  }

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    if (offset >= entry_.size) return 0;
    if (offset < position_) rewind();
    while (position_ < offset) {
      std::vector<std::uint8_t> skipped(std::min<std::uint64_t>(offset - position_, kStepBytes));
      unpack(skipped);
    }
    const std::size_t count = std::min<std::uint64_t>(bytes.size(), entry_.size - offset);
    for (std::size_t done = 0; done < count; done += kStepBytes) {
      unpack(bytes.subspan(done, std::min(count - done, kStepBytes)));
    }
    return count;
  }

 private:
  static constexpr std::size_t kStepBytes = 1 << 20;

  void rewind() {
    position_ = 0;
    archive_.check(unzGoToFilePos64(archive_.handle(), &entry_.place) == UNZ_OK &&
                       unzOpenCurrentFile(archive_.handle()) == UNZ_OK,
                   entry_.name, "The entry does not match the zip's directory.");
  }

  void unpack(std::span<std::uint8_t> bytes) {
    const int count = unzReadCurrentFile(archive_.handle(), bytes.data(), bytes.size());
    archive_.check(std::cmp_equal(count, bytes.size()), entry_.name,
                   "The entry is damaged or cut short.");
    position_ += count;
    if (position_ < entry_.size) return;
    archive_.check(unzCloseCurrentFile(archive_.handle()) == UNZ_OK, entry_.name,
                   "The entry's checksum is wrong.");
  }

  Archive archive_;
  Entry entry_;
  std::uint64_t position_ = 0;
};

// The zip specification (appendix D) has names in code page 437 unless a flag says UTF-8, but
// macOS and Info-ZIP write UTF-8 without the flag.
std::string decoded_name(std::string_view stored) {
  constexpr std::u16string_view kUpperHalf =
      u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
      u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";
  static_assert(kUpperHalf.size() == 128);
  if (valid_utf8_length(stored) == stored.size()) return std::string(stored);
  std::string name;
  for (const char byte : stored) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    const utf8proc_int32_t code = (byte & 0x80) == 0 ? byte : kUpperHalf[byte & 0x7F];
    name.append(encoded.data(), encoded.data() + utf8proc_encode_char(code, encoded.data()));
  }
  return name;
}

// WinZip and WinRAR keep the local code page, and add the name in UTF-8 as an extra field (section
// 4.6.9). Its checksum of the stored name shows that no other tool has renamed the entry since.
std::string_view best_name(std::string_view stored, std::string_view extra) {
  constexpr std::uint16_t kUnicodePath = 0x7075;
  while (extra.size() >= 4) {
    const std::string_view field = extra.substr(4, load<std::uint16_t>(&extra[2]));
    if (load<std::uint16_t>(extra.data()) == kUnicodePath && field.size() > 5 && field[0] == 1 &&
        load<std::uint32_t>(&field[1]) ==
            crc32(0, reinterpret_cast<const Bytef*>(stored.data()), stored.size())) {
      return field.substr(5);
    }
    extra.remove_prefix(4 + field.size());
  }
  return stored;
}

void check_entry(const unz_file_info64& info, bool is_confined, const std::string& name) {
  constexpr uLong kFileTypeBits = 0170000;
  constexpr uLong kSymbolicLink = 0120000;
  if (!is_confined || (info.external_fa >> 16 & kFileTypeBits) == kSymbolicLink) {
    fail({.code = "unsafe-path",
          .file = name,
          .message = "This entry is a link, or its path leads out of the zip.",
          .remedy = "Zip the files themselves, from inside their folder."});
  }
  const bool encrypted = (info.flag & 1) != 0;
  const uLong method = info.compression_method;
  if (encrypted || (method != 0 && method != Z_DEFLATED && method != kDeflate64)) {
    fail({.code = "unsupported-archive",
          .file = name,
          .message = encrypted
                         ? "This entry has a password."
                         : formatted("This entry uses compression method {}, not deflate.", method),
          .remedy = "Unpack the zip and give the folder, or zip it again with default settings."});
  }
}

// minizip takes all before the last archive for a self-extractor's program, and skips it.
void require_one_archive(Archive& archive, const unz64_file_pos& first, const std::string& name) {
  unzGoToFilePos64(archive.handle(), &first);
  const bool shifted = archive.record_start() != first.pos_in_zip_directory;
  archive.check(!shifted || archive.number_at(0) != kEntrySignature, name,
                "It is several zips joined, or is over 4 GB and was written without zip64.");
}

void require_whole_directory(Archive& archive, std::uint64_t found, std::uint64_t stated,
                             const std::string& name) {
  constexpr std::uint64_t kLargestCount = 0xFFFF;
  const std::uint32_t next = archive.number_at(archive.record_start());
  const bool counted_right = found == stated ||
                             (found > kLargestCount && stated == kLargestCount) ||
                             (found & kLargestCount) == stated;
  archive.check(counted_right && (next == kEndSignature || next == kZip64EndSignature), name,
                "The zip's directory is damaged.");
}

}  // namespace

Source open_zip(const File& file) {
  const auto zip = std::make_shared<const ZipFile>(file);
  Archive archive(zip);
  archive.check(archive.number_at(0) != kEndSignature, file.name, kNoEntries);
  const auto check = [&](int status) {
    archive.check(status == UNZ_OK, file.name, "The zip's directory is damaged.");
  };
  unz_global_info64 directory{};
  check(unzGetGlobalInfo64(archive.handle(), &directory));
  enforce(kEntryLimit, directory.number_entry, file.name);
  unz64_file_pos place{};
  check(unzGetFilePos64(archive.handle(), &place));
  require_one_archive(archive, place, file.name);

  std::vector<File> files;
  std::uint64_t inflated = 0;
  std::string stored_name(1 << 16, '\0');
  std::string extra(1 << 16, '\0');
  Diagnostics diagnostics;
  // The directory is walked to its end, since macOS lets the count of entries wrap at 65,536.
  while (unzGoToFilePos64(archive.handle(), &place) == UNZ_OK) {
    unz_file_info64 info{};
    check(unzGetCurrentFileInfo64(archive.handle(), &info, stored_name.data(), stored_name.size(),
                                  extra.data(), extra.size(), nullptr, 0));
    const unz64_file_pos own_place = place;
    place.pos_in_zip_directory +=
        kDirectoryHeaderBytes + info.size_filename + info.size_file_extra + info.size_file_comment;
    enforce(kEntryLimit, ++place.num_of_file, file.name);
    const std::string name = decoded_name(
        best_name({stored_name.data(), info.size_filename}, {extra.data(), info.size_file_extra}));
    const auto path = confined_path(name);
    if (name.ends_with('/') || name.ends_with('\\') || (path && is_system_file(*path))) continue;
    inflated += std::min<std::uint64_t>(info.uncompressed_size, kInflatedLimit.most + 1);
    enforce(kInflatedLimit, inflated, file.name);

    const Entry entry{formatted("{}/{}", file.name, path.value_or(name)), info.uncompressed_size,
                      own_place, static_cast<std::uint32_t>(info.crc),
                      info.compression_method == kDeflate64};
    if (!diagnostics.attempt([&] { check_entry(info, path.has_value(), entry.name); })) continue;
    files.push_back({.path = *path,
                     .name = entry.name,
                     .size = entry.size,
                     .open = [zip, entry]() -> std::unique_ptr<Reader> {
                       if (entry.is_deflate64) return open_deflate64_entry(zip, entry);
                       return std::make_unique<EntryReader>(zip, entry);
                     }});
  }
  require_whole_directory(archive, place.num_of_file, directory.number_entry, file.name);
  diagnostics.throw_if_errors();
  return make_source(file.name, std::move(files));
}

}  // namespace voxtally
