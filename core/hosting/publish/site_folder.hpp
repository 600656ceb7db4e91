// Writing a site into a folder that may hold an earlier one, and files of the user's.
#pragma once

#include <map>
#include <string>

#include "io/files/source.hpp"

namespace voxtally {

/// Writes `files`, by path, and removes what is left of an earlier site. A hidden list in the
/// folder has the hash of each file that was written, and no other is replaced or removed. Throws
/// an Error, having changed nothing, where another file or a link is in the way.
void write_site_folder(const std::string& out, const std::map<std::string, File>& files);

}  // namespace voxtally
