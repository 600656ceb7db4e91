// Case tables in a file, bit for bit: the format of shards and of the cache. On a private split
// such a file reveals labels.
//
// The file is one line of JSON, then each column's offsets and numbers as little-endian uint32 and
// float64, then the SHA-256 of all before it in hexadecimal.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "io/files/source.hpp"
#include "metrics/case_table.hpp"

namespace voxtally {

/// By the key of the run that each belongs to; see `run_key`.
using KeyedTables = std::map<std::string, CaseTable, std::less<>>;

std::string encode_tables(const KeyedTables& tables);

/// Throws an Error where the file is of another format, cut short or changed.
KeyedTables read_tables(const File& file);

}  // namespace voxtally
