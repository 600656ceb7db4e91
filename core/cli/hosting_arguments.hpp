// What the maintainer's and the participant's commands share.
#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "dataset/evaluate.hpp"

namespace voxtally {

Argument benchmark_argument(std::string& folder);
Argument private_argument(std::string& folder);
Argument cache_argument(std::string& folder);
Argument date_argument(std::string& date);

/// From "I/N", where I runs from 1 to N. Nothing for "". Throws a UsageError on all else.
std::optional<Shard> parse_shard(const std::string& typed);

/// Throws an Error unless the path names one file.
File open_file(const std::string& path);

/// Where the templates or the site's app were installed: in share/voxtally beside bin/, unless the
/// variable VOXTALLY_RESOURCES names another folder.
std::string resource_path(const std::string& name);

}  // namespace voxtally
