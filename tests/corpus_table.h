#ifndef PMUKIT_TESTS_CORPUS_TABLE_H_
#define PMUKIT_TESTS_CORPUS_TABLE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"

namespace pmukit {

using CorpusRow = std::map<std::string, std::string>;

// The rows of a table of the corpus, which has no quotes, by the names in its first line.
inline std::vector<CorpusRow> CorpusTable(const std::string& path, char separator = '\t') {
  std::vector<std::string> names;
  std::vector<CorpusRow> rows;
  const std::string text = ReadTestFile(Corpus() + "/" + path);
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::vector<std::string> values = absl::StrSplit(line, separator);
    if (names.empty()) {
      names = values;
      continue;
    }
    CorpusRow& row = rows.emplace_back();
    for (size_t i = 0; i < values.size(); ++i) row[names.at(i)] = values[i];
  }
  return rows;
}

}  // namespace pmukit

#endif  // PMUKIT_TESTS_CORPUS_TABLE_H_
