// The files that flags name for results, and what such a file may replace.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/benchmark.hpp"

namespace voxtally {

inline constexpr std::string_view kStandardOutput = "-";

/// Throws where a result would replace one of `inputs` or another result. Empty paths are passed
/// over.
void protect_files(std::span<const std::string> results, std::vector<std::string> inputs);

/// Throws where a result would replace content that is not an earlier result. It is called just
/// before they are written.
void require_own_results(std::span<const std::string> results);

/// Throws where a result would take a place that the benchmark in `folder` keeps for itself.
void protect_benchmark(std::span<const std::string> results, const std::string& folder,
                       const Benchmark& benchmark);

/// To a file, or to standard output.
void write_result(const std::string& path, const std::string& bytes);

}  // namespace voxtally
