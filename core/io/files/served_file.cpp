#include "io/files/served_file.hpp"

#include <algorithm>
#include <utility>

#include "base/thread_pool.hpp"

namespace voxtally {
namespace {

// A file is opened for its magic bytes, its header and its data in turn, and each trip to the owner
// stalls a thread. So a thread fetches a small file whole, or a block of a large one, and keeps it.
constexpr std::uint64_t kMostWholeBytes = 4 << 20;
constexpr std::uint64_t kFetchedBlockBytes = 1 << 19;

thread_local bool is_preloading = false;

struct Kept {
  std::shared_ptr<const File> file;
  std::uint64_t offset = 0;
  std::vector<std::uint8_t> bytes;
};

class ServedReader final : public Reader {
 public:
  explicit ServedReader(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    const bool is_small = file_->size <= kMostWholeBytes;
    if (!is_small && bytes.size() >= kFetchedBlockBytes) return fetch(offset, bytes);
    if (offset >= file_->size) return 0;
    const std::uint64_t end = std::min<std::uint64_t>(offset + bytes.size(), file_->size);
    thread_local Kept kept;
    if (kept.file != file_ || offset < kept.offset || end > kept.offset + kept.bytes.size()) {
      kept.file.reset();
      kept.offset = is_small ? 0 : offset;
      kept.bytes.resize(is_small ? file_->size : kFetchedBlockBytes);
      kept.bytes.resize(fetch(kept.offset, kept.bytes));
      kept.file = file_;
    }
    const std::size_t first = std::min<std::uint64_t>(offset - kept.offset, kept.bytes.size());
    const std::size_t count = std::min(kept.bytes.size() - first, bytes.size());
    std::copy_n(kept.bytes.data() + first, count, bytes.begin());
    return count;
  }

 private:
  [[nodiscard]] std::size_t fetch(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
    std::size_t count = 0;
    ThreadPool::on_owner([&] { count = file_->open()->read(offset, bytes); });
    return count;
  }

  std::shared_ptr<const File> file_;
};

}  // namespace

Preloading::Preloading(bool is_on) : was_on_(std::exchange(is_preloading, is_on)) {}

Preloading::~Preloading() { is_preloading = was_on_; }

File served_file(File file) {
  if (is_preloading) {
    return memory_file(file.path, file.name, read_whole(file, file.size));
  }
  const auto direct = std::make_shared<const File>(File{.size = file.size, .open = file.open});
  file.open = [direct]() -> std::unique_ptr<Reader> {
    return ThreadPool::is_served() ? std::make_unique<ServedReader>(direct) : direct->open();
  };
  return file;
}

}  // namespace voxtally
