// A report as one HTML file that needs no script, font or network.
#pragma once

#include <string>

#include "io/tables/json.hpp"

namespace voxtally {

/// `report` is what `report_json` gave. Nothing is computed here, only laid out.
std::string html_report(const Json& report);

}  // namespace voxtally
