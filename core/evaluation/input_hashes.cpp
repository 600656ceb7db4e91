#include "evaluation/input_hashes.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/sha256.hpp"

namespace voxtally {

void HashQueue::add(const CaseIndex& side, InputHashes& hashes) {
  hashes.files.resize(side.inputs.size());
  for (std::size_t index = 0; index < side.inputs.size(); ++index) {
    hashes.files[index].first = side.inputs[index].key;
    add(side.inputs[index].file, hashes.files[index].second);
  }
  lists_.push_back(&hashes);
}

void HashQueue::run(ThreadPool& pool) {
  std::ranges::stable_sort(files_, std::greater(),
                           [](const auto& entry) { return entry.first->size; });
  pool.for_each(files_.size(), [&](std::size_t index) {
    *files_[index].second = hash_file(*files_[index].first);
  });
  for (InputHashes* const hashes : lists_) {
    Sha256 list;
    for (const auto& [key, hash] : hashes->files) list.update(formatted("{}  {}\n", hash, key));
    hashes->sha256 = list.finish();
  }
}

InputHashes hash_inputs(const CaseIndex& side, ThreadPool& pool) {
  InputHashes hashes;
  HashQueue queue;
  queue.add(side, hashes);
  queue.run(pool);
  return hashes;
}

}  // namespace voxtally
