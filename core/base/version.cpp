#include "base/version.hpp"

namespace voxtally {

std::string_view version() { return VOXTALLY_VERSION; }

}  // namespace voxtally
