#include "io/served_file.hpp"

#include <algorithm>
#include <utility>

#include "base/thread_pool.hpp"

namespace voxtally {
namespace {

// A file is opened for its magic bytes, its header and its data in turn, and each trip to the owner
// stalls a thread. So a thread fetches a small file whole, and keeps the latest.
constexpr std::uint64_t kMostKeptBytes = 4 << 20;

class ServedReader final : public Reader {
 public:
  explicit ServedReader(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    if (file_->size > kMostKeptBytes) return fetch(offset, bytes);
    thread_local std::shared_ptr<const File> kept_file;
    thread_local std::vector<std::uint8_t> kept;
    if (kept_file != file_) {
      kept_file.reset();
      kept.resize(file_->size);
      kept.resize(fetch(0, kept));
      kept_file = file_;
    }
    const auto rest = std::span(kept).subspan(std::min<std::uint64_t>(offset, kept.size()));
    const std::size_t count = std::min(rest.size(), bytes.size());
    std::copy_n(rest.begin(), count, bytes.begin());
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

File served_file(File file) {
  const auto direct = std::make_shared<const File>(File{.size = file.size, .open = file.open});
  file.open = [direct]() -> std::unique_ptr<Reader> {
    return ThreadPool::is_served() ? std::make_unique<ServedReader>(direct) : direct->open();
  };
  return file;
}

}  // namespace voxtally
