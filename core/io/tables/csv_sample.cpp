#include "io/tables/csv_sample.hpp"

namespace voxtally {

File first_rows(const File& table) {
  constexpr std::size_t kRows = 100;
  constexpr std::size_t kMostBytes = 1 << 18;
  if (table.size <= kMostBytes) return table;
  File head = table;
  head.size = kMostBytes;
  const std::string bytes = read_whole(head, kMostBytes);
  std::size_t rows = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    quoted ^= bytes[at] == '"';
    if (quoted || bytes[at] != '\n' || ++rows < kRows) continue;
    head.size = at + 1;
    return head;
  }
  return table;
}

}  // namespace voxtally
