#include "io/files/source.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/sha256.hpp"
#include "io/files/limits.hpp"
#include "io/files/paths.hpp"

namespace voxtally {
namespace {

class MemoryReader final : public Reader {
 public:
  explicit MemoryReader(std::shared_ptr<const std::string> content)
      : content_(std::move(content)) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    if (offset >= content_->size()) return 0;
    return content_->copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), offset);
  }

 private:
  std::shared_ptr<const std::string> content_;
};

std::span<const File> files_from(const Source& source, std::string_view path) {
  return {std::ranges::lower_bound(source.files, path, std::less(), &File::path),
          source.files.end()};
}

File relative_to(File file, std::size_t folder_length) {
  file.path.erase(0, folder_length);
  return file;
}

}  // namespace

const File* Source::find(std::string_view path) const {
  const std::span<const File> later = files_from(*this, path);
  return !later.empty() && later[0].path == path ? later.data() : nullptr;
}

Source Source::at(std::string_view path) const {
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.empty()) return *this;
  if (const File* const file = find(path)) {
    const std::size_t folder_length = path.size() - base_name(path).size();
    Source single{
        .name = file->name, .files = {relative_to(*file, folder_length)}, .single_file = true};
    for (const File& other : files) {
      if (is_companion(other.path, path)) {
        single.companions.push_back(relative_to(other, folder_length));
      }
    }
    return single;
  }
  const std::string prefix = formatted("{}/", path);
  Source folder{.name = formatted("{}/{}", name, path)};
  for (const File& file : files_from(*this, prefix)) {
    if (!file.path.starts_with(prefix)) break;
    folder.files.push_back(relative_to(file, prefix.size()));
  }
  return folder;
}

Source make_source(std::string name, std::vector<File> files) {
  std::erase_if(files, [](const File& file) { return is_system_file(file.path); });
  std::ranges::sort(files, {}, &File::path);
  Diagnostics repeats;
  for (std::size_t index = 1; index < files.size(); ++index) {
    if (files[index].path != files[index - 1].path) continue;
    repeats.add({.code = "repeated-entry",
                 .file = files[index].name,
                 .message = "Two entries have this path, so it is unclear which one counts.",
                 .remedy = "Make a new zip instead of adding to an old one."});
  }
  repeats.throw_if_errors();
  return {.name = std::move(name), .files = std::move(files)};
}

File memory_file(std::string path, std::string name, std::string bytes) {
  const auto content = std::make_shared<const std::string>(std::move(bytes));
  return {
      .path = std::move(path), .name = std::move(name), .size = content->size(), .open = [content] {
        return std::make_unique<MemoryReader>(content);
      }};
}

Source memory_source(std::string name, std::vector<std::pair<std::string, std::string>> files) {
  std::vector<File> entries;
  for (auto& [path, bytes] : files) {
    entries.push_back(
        memory_file(path, name.empty() ? path : formatted("{}/{}", name, path), std::move(bytes)));
  }
  return make_source(std::move(name), std::move(entries));
}

std::string read_whole(const File& file, std::uint64_t most_bytes) {
  enforce({most_bytes, "bytes in a file of this kind"}, file.size, file.name);
  std::string bytes(file.size, '\0');
  bytes.resize(file.open()->read(0, {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()}));
  return bytes;
}

std::string hash_file(const File& file) {
  constexpr std::uint64_t kBlockBytes = 1 << 15;
  std::vector<std::uint8_t> block(std::min(file.size + 1, kBlockBytes));
  const auto reader = file.open();
  Sha256 hash;
  for (std::uint64_t offset = 0;; offset += block.size()) {
    const std::size_t count = reader->read(offset, block);
    hash.update(std::span(block).first(count));
    if (count < block.size()) return hash.finish();
  }
}

}  // namespace voxtally
