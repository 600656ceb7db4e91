// Which groups' figures may be published, so that none rests on a handful of patients or gives away
// one that does.
//
// A group's size, its positives and its mean score are sums over its cases. A reader can add and
// subtract them at will, so each such combination must involve no patient or enough of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace voxtally::stats {

/// One case: the groups that it counts in, and how many times. Group 0 is everyone.
struct Member {
  std::uint32_t patient = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> counts{};
};

class Suppression {
 public:
  Suppression(std::size_t group_count, std::size_t least_patients);
  ~Suppression();
  Suppression(const Suppression&) = delete;
  Suppression& operator=(const Suppression&) = delete;

  /// Adds cases over which figures are summed, such as all of them or the positive ones. The sums
  /// of everyone and of the `published` groups are known already. Where those alone fall short, no
  /// group is shown that would add to them.
  void protect(std::span<const Member> members, std::span<const std::uint32_t> published = {});

  /// For each group, whether it is shown. The candidates are taken in their order, each if it is
  /// safe beside those before. No candidate that is withheld follows from those that are shown.
  std::vector<bool> choose(std::span<const std::uint32_t> candidates);

 private:
  class Population;

  std::size_t group_count_;
  std::size_t least_patients_;
  std::vector<std::unique_ptr<Population>> populations_;
};

}  // namespace voxtally::stats
