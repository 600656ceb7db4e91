// Sets a task's subgroups beside those of earlier boards, and asks which are safe to show.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "hosting/publish/disclosure.hpp"

namespace voxtally {

/// Something that a group's figures add up: its cases, its positive cases or its lesions.
struct Summand {
  /// For each case.
  std::vector<std::uint32_t> counts{};
  /// By the id of a group of items within cases: each case's count in it.
  std::map<std::string, std::vector<std::uint32_t>> strata{};
};

/// Groups whose figures are known, with their cases as they were then.
struct Publication {
  const Membership* membership = nullptr;
  GroupIds ids{};
};

/// Those of the candidates that can be shown together, and beside the earlier ones.
GroupIds safe_groups(const Membership& now, const GroupIds& candidates,
                     std::span<const Summand> summands, std::span<const Publication> earlier,
                     std::size_t least_patients);

}  // namespace voxtally
