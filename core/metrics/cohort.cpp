#include "metrics/cohort.hpp"

#include <string_view>
#include <unordered_set>

namespace voxtally {

std::size_t patient_count(const Cohort& cohort) {
  return std::unordered_set<std::string_view>(cohort.patients.begin(), cohort.patients.end())
      .size();
}

}  // namespace voxtally
