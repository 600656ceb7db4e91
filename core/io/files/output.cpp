#include "io/files/output.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>

#include "base/error.hpp"
#include "base/format.hpp"

namespace voxtally {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

[[noreturn]] void fail_to_write(const std::string& path, std::error_code cause) {
  fail({.code = "cannot-write",
        .file = path,
        .message = formatted("This cannot be written: {}.", cause.message()),
        .remedy = "Check the path, its permissions and the free space."});
}

class OutputFile {
 public:
  explicit OutputFile(int descriptor) : descriptor_(descriptor) { check(descriptor >= 0); }
  ~OutputFile() { ::close(descriptor_); }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      check(count >= 0 || errno == EINTR);
      if (count > 0) bytes.remove_prefix(count);
    }
  }

  // Some file systems cannot sync; they report a full disk on writing.
  void sync() const { check(::fsync(descriptor_) == 0 || errno == EINVAL || errno == ENOTSUP); }

 private:
  int descriptor_;
};

// The temporary file is hidden, so one that a kill leaves behind is never taken for input.
int create_temporary(const fs::path& target, fs::path& temporary) {
  for (unsigned attempt = 0;; ++attempt) {
    temporary = target.parent_path() / formatted(".voxtally-{}-{}.tmp", ::getpid(), attempt);
    const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

void replace_file(const fs::path& target, std::string_view bytes) {
  if (target.has_parent_path()) fs::create_directories(target.parent_path());
  fs::path temporary;
  const OutputFile file(create_temporary(target, temporary));
  std::error_code ignored;
  try {
    if (fs::exists(target)) fs::permissions(temporary, fs::status(target).permissions(), ignored);
    file.write(bytes);
    file.sync();
    fs::rename(temporary, target);
  } catch (const std::system_error&) {
    fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace

void write_atomically(const std::string& path, std::string_view bytes) {
  try {
    if (path == "/dev/stdout") {
      // It may be redirected to a file, which the shell holds open and which must not be replaced.
      OutputFile(::dup(STDOUT_FILENO)).write(bytes);
    } else if (fs::is_other(fs::status(path))) {
      OutputFile(::open(path.c_str(), O_WRONLY | O_CLOEXEC)).write(bytes);
    } else {
      replace_file(fs::exists(path) ? fs::canonical(path) : fs::path(path), bytes);
    }
  } catch (const std::system_error& error) {
    fail_to_write(path, error.code());
  }
}

void require_replaceable(const std::string& path, std::span<const std::string_view> openings) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable) || fs::is_empty(path, unreadable)) return;
  std::array<char, 256> start{};
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const ssize_t count = ::read(descriptor, start.data(), start.size());
  ::close(descriptor);
  const std::string_view found(start.data(), std::max<ssize_t>(count, 0));
  if (std::ranges::any_of(openings, [&](auto opening) { return found.starts_with(opening); })) {
    return;
  }
  fail({.code = "exists",
        .file = path,
        .message = "This file would be replaced, and it is not one that this command wrote.",
        .remedy = "Write to another path, or move the file away."});
}

void create_private_folder(const std::string& path) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) write_atomically(path + "/.gitignore", "*\n");
}

std::string real_path(const std::string& path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored);
  const fs::path real = fs::weakly_canonical(whole, ignored);
  return ((real.empty() ? whole : real) / "").parent_path().string();
}

bool lies_within(const std::string& path, const std::string& place) {
  return (real_path(path) + '/').starts_with((fs::path(real_path(place)) / "").string());
}

bool passes_link(const std::string& folder, std::string_view path) {
  fs::path reached = folder;
  std::error_code absent;
  for (const fs::path& part : fs::path(path)) {
    if (fs::is_symlink(reached /= part, absent)) return true;
  }
  return false;
}

void remove_file(const std::string& folder, const std::string& path) {
  std::error_code failure;
  fs::remove(fs::path(folder) / path, failure);
  if (failure) fail_to_write(formatted("{}/{}", folder, path), failure);
  for (fs::path above = fs::path(path).parent_path(); !above.empty(); above = above.parent_path()) {
    ::rmdir((fs::path(folder) / above).c_str());
  }
}

FolderLock::FolderLock(const std::string& folder)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ >= 0) ::flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

}  // namespace voxtally
