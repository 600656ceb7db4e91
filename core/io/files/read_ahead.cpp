#include "io/files/read_ahead.hpp"

#include <exception>
#include <utility>
#include <vector>

namespace voxtally {
namespace {

// Copies of some pieces, as a stream's own last only until it is next used.
class Batch {
 public:
  [[nodiscard]] bool is_last() const { return is_last_; }

  void fill(const std::function<Piece()>& take) {
    try {
      bytes_.reserve(kReservedBytes);
      while (!is_last_ && bytes_.size() < kLeastBytes && sizes_.size() < kMostPieces) {
        const Piece piece = take();
        is_last_ = piece.size() == 0;
        if (is_last_) break;
        bytes_.insert(bytes_.end(), piece.bytes.begin(), piece.bytes.end());
        sizes_.emplace_back(piece.bytes.size(), piece.zeros);
      }
    } catch (...) {
      failure_ = std::current_exception();
      is_last_ = true;
    }
  }

  void drain(const std::function<void(const Piece&)>& visit) {
    Bytes rest = bytes_;
    for (const auto& [bytes, zeros] : sizes_) {
      visit({rest.first(bytes), zeros});
      rest = rest.subspan(bytes);
    }
    if (failure_) std::rethrow_exception(failure_);
    bytes_.clear();
    sizes_.clear();
  }

 private:
  // Enough to be worth handing over, and little enough to stay in the cache.
  static constexpr std::size_t kLeastBytes = 1 << 16;
  // Growing by steps would touch new pages on the thread that the other one waits for.
  static constexpr std::size_t kReservedBytes = 4 * kLeastBytes;
  static constexpr std::size_t kMostPieces = 256;

  std::vector<std::uint8_t> bytes_;
  std::vector<std::pair<std::size_t, std::uint64_t>> sizes_;
  std::exception_ptr failure_;
  bool is_last_ = false;
};

}  // namespace

void visit_pieces(const std::function<Piece()>& take,
                  const std::function<void(const Piece&)>& visit, ThreadPool& pool) {
  Batch ready;
  Batch coming;
  while (true) {
    if (pool.has_idle_thread() && !ready.is_last()) {
      // The stream stays with this thread, which has its tables in the cache.
      pool.for_each(2, [&](std::size_t job) { job == 0 ? coming.fill(take) : ready.drain(visit); });
      std::swap(ready, coming);
      continue;
    }
    ready.drain(visit);
    const Piece piece = ready.is_last() ? Piece{} : take();
    if (piece.size() == 0) return;
    visit(piece);
  }
}

}  // namespace voxtally
