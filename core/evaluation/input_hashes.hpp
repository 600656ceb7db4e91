// The SHA-256 hashes by which results name their inputs.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "dataset/reader.hpp"
#include "evaluation/evidence.hpp"

namespace voxtally {

/// Files that wait to be hashed. They, and the places for their hashes, stay put until `run` ends.
class HashQueue {
 public:
  void add(const File& file, std::string& hash) { files_.emplace_back(&file, &hash); }
  void add(const CaseIndex& side, InputHashes& hashes);

  void run(ThreadPool& pool);

 private:
  std::vector<std::pair<const File*, std::string*>> files_;
  std::vector<InputHashes*> lists_;
};

/// Hashes the files that a side reads.
InputHashes hash_inputs(const CaseIndex& side, ThreadPool& pool);

}  // namespace voxtally
