#include "io/files/limits.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

namespace voxtally {

void fail_limit(const Limit& limit, const std::string& file_name) {
  std::string most = std::to_string(limit.most);
  for (std::size_t digits = most.size(); digits > 3; digits -= 3) most.insert(digits - 3, ",");
  fail({.code = "limit-exceeded",
        .file = file_name,
        .message = formatted("This is past the limit of {} {}.", most, limit.what),
        .remedy = "Check that it is the right file and is not damaged, or split it."});
}

}  // namespace voxtally
