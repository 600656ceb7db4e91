// The only way from statistics to a published file.
#pragma once

#include <map>
#include <string>

#include "hosting/leaderboard.hpp"
#include "hosting/publish/disclosure.hpp"

namespace voxtally {

/// By task id. A public split needs none.
using Disclosures = std::map<std::string, Disclosure>;

/// No ranking keeps its suspect cases. That of a private split is rounded, has its small groups
/// suppressed, and loses every name that only the private files know.
PublicRanking redact(Ranking ranking, const Benchmark& benchmark, const Split& split,
                     const Disclosures& disclosures);

Public<PairedScore> redact(const PairedScore& score, const Benchmark& benchmark,
                           const Split& split);

/// Keeps the classes whose scores the boards of both splits show.
Public<Shift> redact(Shift shift, const Benchmark& benchmark, const std::string& task,
                     const SplitResults& inside, const SplitResults& outside);

}  // namespace voxtally
