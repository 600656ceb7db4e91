#include "inputs.hpp"

#include <algorithm>

#include "io/files/paths.hpp"

namespace voxtally::python {
namespace {

/// From a format of Python's `struct`, such as ">h".
VoxelType type_of(const Py_buffer& buffer) {
  const std::string_view format = buffer.format;
  const auto is_any = [&](std::string_view codes) {
    return format.size() <= 2 && codes.find(format.back()) != std::string_view::npos;
  };
  if (!is_any("?BHILQbhilqfd") || format.front() == 'Z') {
    throw nanobind::type_error("Expected booleans, integers, float32 or float64.");
  }
  return {.kind = is_any("fd")      ? NumberKind::kFloat
                  : is_any("bhilq") ? NumberKind::kSigned
                                    : NumberKind::kUnsigned,
          .width = static_cast<std::size_t>(buffer.itemsize),
          .big_endian = format.front() == '>'};
}

ArrayView view_of_buffer(const Py_buffer& buffer) {
  return {.data = buffer.buf,
          .type = type_of(buffer),
          .shape = std::vector<std::size_t>(buffer.shape, buffer.shape + buffer.ndim),
          .strides = std::vector<std::ptrdiff_t>(buffer.strides, buffer.strides + buffer.ndim)};
}

class JoinedReader final : public Reader {
 public:
  JoinedReader(std::string header, std::string_view body)
      : header_(std::move(header)), body_(body) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    std::size_t done = 0;
    for (const std::string_view part : {std::string_view(header_), body_}) {
      const std::size_t skipped = std::min<std::uint64_t>(offset, part.size());
      done += part.copy(reinterpret_cast<char*>(bytes.data()) + done, bytes.size() - done, skipped);
      offset -= skipped;
    }
    return done;
  }

 private:
  std::string header_;
  std::string_view body_;
};

}  // namespace

Buffer::Buffer(nanobind::handle object, int flags) : Py_buffer() {
  if (PyObject_GetBuffer(object.ptr(), this, flags) != 0) throw nanobind::python_error();
}

HeldArray::HeldArray(nanobind::handle array, std::optional<Channels::Values> channels,
                     bool independent, double threshold, const std::optional<Affine>& affine,
                     double white)
    : buffer(array, PyBUF_RECORDS_RO), view(view_of_buffer(buffer)) {
  view.affine = affine;
  view.white = white;
  if (!channels) return;
  view.channels = {*channels, view.shape.at(0), view.strides.at(0), independent, threshold};
  view.shape.erase(view.shape.begin());
  view.strides.erase(view.strides.begin());
}

bool HeldArray::paint(nanobind::handle labels, const std::string& label) const {
  const Buffer target(labels, PyBUF_C_CONTIGUOUS | PyBUF_RECORDS);
  const nanobind::gil_scoped_release released;
  ArrayView named = view;
  named.name = label;
  const Mask mask = ArrayGrid(view_of_buffer(target), {}).mask(named);
  std::uint64_t painted = 0;
  for (const auto& [value, region] : mask.regions) {
    painted += voxel_count(region);
    for (const Run& run : region) {
      auto* row =
          static_cast<std::uint16_t*>(target.buf) + std::size_t{run.row} * mask.grid.shape[0];
      std::fill(row + run.begin, row + run.end, value);
    }
  }
  return painted == voxel_count(foreground(mask));
}

void MemoryFolder::add(std::string path, std::string label, const nanobind::bytes& header,
                       nanobind::handle body) {
  const Buffer& held = bodies.emplace_back(body, PyBUF_ANY_CONTIGUOUS);
  const std::string_view bytes(static_cast<const char*>(held.buf), held.len);
  files.push_back({.path = std::move(path),
                   .name = std::move(label),
                   .size = header.size() + bytes.size(),
                   .open = [opening = std::string(header.c_str(), header.size()), bytes] {
                     return std::make_unique<JoinedReader>(opening, bytes);
                   }});
}

void MemoryFolder::link(std::string path, std::string location) {
  links.emplace_back(std::move(path), std::move(location));
}

Source MemoryFolder::source() const {
  std::vector<File> all = files;
  for (const auto& [path, location] : links) {
    const Source linked = open_source(location);
    for (File file : linked.files) {
      // A file keeps its extension, which says how it is read.
      const std::string_view own = file.path;
      const std::size_t end = own.size() - (own.ends_with(".gz") ? 4 : 1);
      const std::size_t dot = std::min(own.rfind('.', end), own.size());
      file.path = linked.single_file ? path + file.path.substr(dot) : path + '/' + file.path;
      all.push_back(std::move(file));
    }
    for (File file : linked.companions) {
      if (file.path == linked.files.front().path) continue;
      file.path.insert(0, path.substr(0, path.rfind('/') + 1));
      all.push_back(std::move(file));
    }
  }
  Source made = make_source(name, std::move(all));
  made.single_file = single_file;
  return made;
}

}  // namespace voxtally::python
