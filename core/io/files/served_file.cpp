#include "io/files/served_file.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace voxtally {
namespace {

using Request = std::packaged_task<void()>;

class RequestQueue {
 public:
  void push(Request request) {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(std::move(request));
    filled_.notify_one();
  }

  Request pop() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [&] { return !requests_.empty(); });
    Request request = std::move(requests_.front());
    requests_.pop_front();
    return request;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<Request> requests_;
};

std::atomic<RequestQueue*> served_queue = nullptr;

// A file is opened for its magic bytes, its header and its data in turn, and each request stalls a
// thread. So a thread fetches a small file whole, or a block of a large one, and keeps it.
constexpr std::uint64_t kMostWholeBytes = 4 << 20;
constexpr std::uint64_t kFetchedBlockBytes = 1 << 19;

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
    on_main_thread([&] { count = file_->open()->read(offset, bytes); });
    return count;
  }

  std::shared_ptr<const File> file_;
};

}  // namespace

void serve_during(const std::function<void()>& work) {
  RequestQueue queue;
  Request whole(work);
  std::future<void> outcome = whole.get_future();
  std::thread worker([&] {
    served_queue = &queue;
    whole();
    served_queue = nullptr;
    queue.push({});
  });
  for (Request request = queue.pop(); request.valid(); request = queue.pop()) request();
  worker.join();
  outcome.get();
}

bool is_serving() { return served_queue != nullptr; }

void on_main_thread(const std::function<void()>& action) {
  if (!is_serving()) return action();
  Request request(action);
  std::future<void> outcome = request.get_future();
  served_queue.load()->push(std::move(request));
  outcome.get();
}

File served_file(File file) {
  const auto direct = std::make_shared<const File>(File{.size = file.size, .open = file.open});
  file.open = [direct]() -> std::unique_ptr<Reader> {
    return is_serving() ? std::make_unique<ServedReader>(direct) : direct->open();
  };
  return file;
}

}  // namespace voxtally
