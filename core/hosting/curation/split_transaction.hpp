// The changes of a split to the files, made so that a kill at any moment loses and exposes nothing.
//
// New files are first written to hidden folders. Then a journal lists them, with the files to
// remove, and only then does anything move. While the journal is there, no other command opens the
// benchmark.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/folder.hpp"
#include "io/files/source.hpp"

namespace voxtally {

struct SplitChanges {
  /// Whether the test split goes to the private folder, and not to the benchmark's.
  bool is_private = true;
  /// By path in that folder. None of them exists yet.
  std::map<std::string, File> held_out{};
  /// By path in the benchmark's folder.
  std::map<std::string, File> replaced{};
  std::vector<std::string> removed{};
};

/// The caller holds the folder's lock.
class SplitTransaction {
 public:
  SplitTransaction(std::string folder, std::string private_folder)
      : folder_(std::move(folder)), private_folder_(std::move(private_folder)) {}

  /// Finishes an interrupted split that had begun to move files, and returns true. Of one that had
  /// not, it removes all traces.
  [[nodiscard]] bool recover() const;

  /// Throws an Error, having changed nothing, where a file is in the way or lies behind a link.
  void require_possible(const SplitChanges& changes) const;
  void apply(const SplitChanges& changes) const;

 private:
  void write_journal(const std::string& content) const;
  void move_files() const;
  void clean_up() const;

  std::string folder_;
  std::string private_folder_;
};

/// Adds the task's references, metadata and images to `changes`. `held_out` has a value for each
/// case. Throws an Error where either side would not read as the cases that it is given.
void move_cases(const BenchmarkFolder& folder, const OpenTask& open,
                const std::vector<bool>& held_out, const Split& from, const Split& to,
                SplitChanges& changes);

}  // namespace voxtally
