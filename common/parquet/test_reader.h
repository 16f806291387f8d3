#ifndef PMUKIT_COMMON_PARQUET_TEST_READER_H_
#define PMUKIT_COMMON_PARQUET_TEST_READER_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Reads Parquet for tests, a bit at a time. It shares no code with the writer.
namespace pmukit::internal::parquet::test {

// Each is "NULL", "true", "false", a decimal number, a text, or a list such as "[a, b]".
using Cells = std::vector<std::string>;

struct ChunkFacts {
  std::string encoding;  // "plain", "delta" or "dictionary".
  int64_t nulls = 0;
  std::string least = "NULL";
  std::string greatest = "NULL";
};

struct File {
  std::vector<std::string> names;
  std::map<std::string, std::string> types;  // As DuckDB calls them.
  std::map<std::string, Cells> cells;
  std::map<std::string, std::vector<ChunkFacts>> chunks;
  std::vector<int64_t> group_rows;
  std::map<std::string, std::string> metadata;
};

// It throws if the file is malformed, or if its sizes and counts disagree.
File Read(std::string_view bytes);

}  // namespace pmukit::internal::parquet::test

#endif  // PMUKIT_COMMON_PARQUET_TEST_READER_H_
