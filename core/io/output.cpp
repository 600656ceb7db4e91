#include "io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.hpp"
#include "base/format.hpp"
#include "io/utf8.hpp"

namespace voxtally {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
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

// The draft is hidden, so one that a kill leaves behind is never taken for input.
int create_draft(const fs::path& target, fs::path& draft) {
  for (unsigned attempt = 0;; ++attempt) {
    draft = target.parent_path() / text(".voxtally-{}-{}.tmp", ::getpid(), attempt);
    const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

void replace_file(const fs::path& target, std::string_view bytes) {
  if (target.has_parent_path()) fs::create_directories(target.parent_path());
  fs::path draft;
  const OutputFile file(create_draft(target, draft));
  std::error_code ignored;
  try {
    if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions(), ignored);
    file.write(bytes);
    file.sync();
    fs::rename(draft, target);
  } catch (const std::system_error&) {
    fs::remove(draft, ignored);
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
    fail({.code = "cannot-write",
          .file = path,
          .message = text("This cannot be written: {}.", error.code().message()),
          .remedy = "Check the path, its permissions and the free space."});
  }
}

std::string terminal_text(std::string_view value) { return printable(value); }

}  // namespace voxtally
