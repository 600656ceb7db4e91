#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "hosting/publish/publish.hpp"
#include "io/files/output.hpp"
#include "io/files/paths.hpp"

namespace voxtally {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWrittenList = ".voxtally-site";
constexpr std::size_t kListedHashDigits = 64;

/// (path, hash) pairs. The file has the form that sha256sum reads.
using Written = std::set<std::pair<std::string, std::string>>;

Written read_written(const std::string& path) {
  Written written;
  if (!fs::is_regular_file(path)) return written;
  const File file = disk_file_at(path);
  const std::string lines = read_whole(file, file.size);
  for (const std::string_view line : split(lines, '\n')) {
    if (line.size() <= kListedHashDigits + 2) continue;
    if (const auto inside = confined_path(line.substr(kListedHashDigits + 2))) {
      written.emplace(*inside, line.substr(0, kListedHashDigits));
    }
  }
  return written;
}

void record_written(const std::string& path, const Written& written) {
  std::string lines;
  for (const auto& [inside, hash] : written) lines += formatted("{}  {}\n", hash, inside);
  write_atomically(path, lines);
}

/// Empty where no plain file lies there.
std::string hash_at(const std::string& out, const std::string& path) {
  const std::string whole = formatted("{}/{}", out, path);
  return !passes_link(out, path) && fs::is_regular_file(whole) ? hash_file(disk_file_at(whole))
                                                               : "";
}

}  // namespace

void write_site_folder(const std::string& out, const std::map<std::string, File>& files) {
  const std::string list = formatted("{}/{}", out, kWrittenList);
  Diagnostics clashes;
  const auto in_the_way = [&](std::string_view path) {
    clashes.add({.code = "exists",
                 .file = formatted("{}/{}", out, path),
                 .message = passes_link(out, path)
                                ? "This would be written through a link."
                                : "This would be replaced, and it is not as `site` wrote it.",
                 .remedy = "Give a new folder as --out, or move this away."});
  };
  if (passes_link(out, kWrittenList)) in_the_way(kWrittenList);
  Written earlier = read_written(list);
  Written now;
  std::vector<std::string> changed;
  for (const auto& [path, file] : files) {
    const std::string& hash = now.emplace(path, hash_file(file)).first->second;
    const std::string found = hash_at(out, path);
    if (found == hash) continue;
    changed.push_back(path);
    const bool is_free = !passes_link(out, path) && !fs::exists(formatted("{}/{}", out, path));
    if (!is_free && !earlier.contains({path, found})) in_the_way(path);
  }
  clashes.throw_if_errors();

  // Both sites are listed first, so that the next run knows what a killed one left.
  earlier.insert(now.begin(), now.end());
  record_written(list, earlier);
  for (const std::string& path : changed) {
    write_atomically(formatted("{}/{}", out, path),
                     read_whole(files.at(path), files.at(path).size));
  }
  for (const auto& [path, hash] : earlier) {
    if (!files.contains(path) && hash_at(out, path) == hash) remove_file(out, path);
  }
  record_written(list, now);
}

}  // namespace voxtally
