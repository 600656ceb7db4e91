#include "image/region.hpp"

#include <algorithm>

namespace voxtally {
namespace {

bool ends_before(const Run& left, const Run& right) {
  return left.row != right.row ? left.row < right.row : left.end < right.end;
}

template <class Visit>
void for_each_overlap(const Region& left, const Region& right, const Visit& visit) {
  auto a = left.begin();
  auto b = right.begin();
  while (a != left.end() && b != right.end()) {
    const Run shared{a->row, std::max(a->begin, b->begin), std::min(a->end, b->end)};
    if (a->row == b->row && shared.begin < shared.end) visit(shared);
    if (ends_before(*a, *b)) {
      ++a;
    } else {
      ++b;
    }
  }
}

}  // namespace

std::uint64_t voxel_count(const Region& region) {
  std::uint64_t count = 0;
  for (const Run& run : region) count += run.end - run.begin;
  return count;
}

std::uint64_t shared_voxel_count(const Region& left, const Region& right) {
  std::uint64_t count = 0;
  for_each_overlap(left, right, [&](const Run& run) { count += run.end - run.begin; });
  return count;
}

Region unite(const Region& left, const Region& right) {
  Region united;
  united.reserve(std::max(left.size(), right.size()));
  auto a = left.begin();
  auto b = right.begin();
  while (a != left.end() || b != right.end()) {
    const bool take_left = b == right.end() || (a != left.end() && *a < *b);
    append_run(united, take_left ? *a++ : *b++);
  }
  return united;
}

Region intersect(const Region& left, const Region& right) {
  Region shared;
  for_each_overlap(left, right, [&](const Run& run) { shared.push_back(run); });
  return shared;
}

Region subtract(const Region& kept, const Region& removed) {
  const Region holes = intersect(kept, removed);
  Region rest;
  auto hole = holes.begin();
  for (Run run : kept) {
    for (; hole != holes.end() && hole->row == run.row && hole->end <= run.end; ++hole) {
      if (run.begin < hole->begin) rest.push_back({run.row, run.begin, hole->begin});
      run.begin = hole->end;
    }
    if (run.begin < run.end) rest.push_back(run);
  }
  return rest;
}

}  // namespace voxtally
