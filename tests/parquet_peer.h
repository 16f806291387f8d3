#ifndef PMUKIT_TESTS_PARQUET_PEER_H_
#define PMUKIT_TESTS_PARQUET_PEER_H_

#include <string>

// Parquet files in the engines that read them.
namespace pmukit {

// Each engine's results are lines of cells joined by |, in which a null is NULL.
std::string DuckDb(const std::string& statements);

// Exports the capture as Parquet and as CSV. Expects DuckDB, given no options, to find in the one
// every cell of the other, and the totals of `ibs report`.
void ExpectDuckDbAgrees(const std::string& capture, const std::string& options = "");

// A query on a file of the writer's awkward table, and what it must give.
struct Question {
  std::string query;
  std::string answer;
};
// Writes the file. The statements read its view `awkward` whole, and through its statistics.
Question WriteAwkwardTable(const std::string& name);

// Expects equal lines, and shows only the first that differ.
void ExpectSameLines(const std::string& found, const std::string& expected);

}  // namespace pmukit

#endif  // PMUKIT_TESTS_PARQUET_PEER_H_
