// The files that flags name for results, and what such a file may replace.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

inline constexpr std::string_view kStandardOutput = "-";

/// Throws where a result would replace one of `inputs`, another result or a benchmark's file. Empty
/// paths are passed over.
void protect_files(std::span<const std::string> results, std::vector<std::string> inputs);

/// Throws where a result would replace content that is not an earlier result. It is called just
/// before they are written.
void require_own_results(std::span<const std::string> results);

/// Throws where the path is, or lies in, a place that a benchmark keeps for itself.
void protect_benchmark(const std::string& path);

/// To a file, or to standard output.
void write_result(const std::string& path, const std::string& bytes);

}  // namespace voxtally
