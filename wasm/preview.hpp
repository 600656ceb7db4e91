// What the scoring page shows before any case is decoded.
#pragma once

#include <string>

namespace voxtally {

/// The kept job's tasks and runs, with matched, missing and surplus cases. Also the `kind` of bare
/// references and, where files name no task, the `candidates` among the tasks that fit them best.
std::string inspect(const std::string& request);

/// An example of the files to send for each task of a benchmark or, with none, for each kind.
std::string layouts(const std::string& request);

/// The header of the table at `path`.
std::string columns(const std::string& request);

}  // namespace voxtally
