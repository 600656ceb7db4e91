// Python's memory as the core's arrays and files. Nothing is copied.
#pragma once

#include <nanobind/nanobind.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "dataset/arrays/array_view.hpp"
#include "io/files/source.hpp"

namespace voxtally::python {

/// Keeps an object's memory in place. It is made and destroyed with the GIL held.
struct Buffer : Py_buffer {
  Buffer(nanobind::handle object, int flags);
  ~Buffer() { PyBuffer_Release(this); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
};

struct HeldArray {
  /// With `channels`, the first axis is theirs.
  HeldArray(nanobind::handle array, std::optional<Channels::Values> channels, bool independent,
            double threshold, const std::optional<Affine>& affine, double white);

  /// Writes the classes of an array with channels into `labels`, which is uint16, C-contiguous and
  /// 0. False where they overlap.
  [[nodiscard]] bool paint(nanobind::handle labels, const std::string& label) const;

  Buffer buffer;
  ArrayView view;
};

/// A folder that is never written to a disk.
struct MemoryFolder {
  MemoryFolder(std::string title, bool single) : name(std::move(title)), single_file(single) {}
  MemoryFolder(const MemoryFolder&) = delete;
  MemoryFolder& operator=(const MemoryFolder&) = delete;

  /// A file of `header` and then `body`, which is contiguous. Messages call it `label`.
  void add(std::string path, std::string label, const nanobind::bytes& header,
           nanobind::handle body);
  /// A file or a folder of the disk, as `path` in this one.
  void link(std::string path, std::string location);
  /// Throws an Error where a link cannot be read. It must not outlive the folder.
  [[nodiscard]] Source source() const;

  std::string name;
  bool single_file;
  std::vector<File> files;
  std::vector<std::pair<std::string, std::string>> links;
  std::deque<Buffer> bodies;
};

}  // namespace voxtally::python
