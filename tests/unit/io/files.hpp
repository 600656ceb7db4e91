// Making files in memory, and looking at what the readers make of them.
#pragma once

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "io/images/images.hpp"

namespace voxtally {

inline File file_of(const std::string& name, std::string bytes) {
  return memory_source("", {{name, std::move(bytes)}}).files.at(0);
}

inline constexpr int kGzip = MAX_WBITS + 16;
inline constexpr int kZlib = MAX_WBITS;

inline std::string deflated(std::string bytes, int wrapper = kGzip, int level = 6,
                            int strategy = Z_DEFAULT_STRATEGY, gz_header* header = nullptr) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, wrapper, 8, strategy);
  if (header != nullptr) deflateSetHeader(&stream, header);
  std::string out(2 * bytes.size() + 1000, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

template <class Value>
std::string bytes_of(const std::vector<Value>& values, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
  for (std::size_t at = 0; big_endian && at < bytes.size(); at += sizeof(Value)) {
    std::reverse(bytes.begin() + at, bytes.begin() + at + sizeof(Value));
  }
  return bytes;
}

/// "code: description" of each problem that `action` throws, or "accepted".
template <class Action>
std::string refusal(const Action& action) {
  Diagnostics diagnostics;
  if (diagnostics.attempt(action)) return "accepted";
  std::string lines;
  for (const Problem& problem : diagnostics.problems()) {
    lines += problem.code + ": " + describe(problem) + "\n";
  }
  return lines;
}

#define EXPECT_REFUSAL(statement, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, refusal([&] { (void)(statement); }))

/// A label for each voxel, in file order.
inline std::vector<Label> dense(const Mask& mask) {
  std::vector<Label> labels(mask.grid.voxel_count());
  for (const auto& [label, region] : mask.regions) {
    for (const Run& run : region) {
      std::fill_n(&labels.at(run.row * mask.grid.shape[0] + run.begin), run.end - run.begin, label);
    }
  }
  return labels;
}

inline Mask mask_in(const std::string& name, std::string bytes, bool as_colours = false) {
  Diagnostics ignored;
  return read_mask({}, file_of(name, std::move(bytes)), ignored, as_colours);
}

/// A NIfTI-1 header for unit voxels with an identity sform. `set` takes nifti1.h's offsets.
class NiftiHeader {
 public:
  NiftiHeader(std::vector<std::int16_t> sizes, std::int16_t datatype = 2) {
    sizes.insert(sizes.begin(), sizes.size());
    set<std::int32_t>(0, {348}).set(kDim, sizes).set<std::int16_t>(70, {datatype});
    set<float>(kPixdim, {1, 1, 1, 1}).set<float>(kVoxOffset, {352});
    set<std::int16_t>(kFormCodes, {0, 1}).set<float>(kSform, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    bytes.replace(kMagic, 3, "n+1");
  }

  template <class Value>
  NiftiHeader& set(std::size_t offset, const std::vector<Value>& values) {
    bytes.replace(offset, values.size() * sizeof(Value), bytes_of(values));
    return *this;
  }

  static constexpr std::size_t kDim = 40, kPixdim = 76, kVoxOffset = 108, kScaling = 112,
                               kUnits = 123, kFormCodes = 252, kQuaternion = 256, kSform = 280,
                               kMagic = 344;

  std::string bytes = std::string(352, '\0');
};

}  // namespace voxtally
