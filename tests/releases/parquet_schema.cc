// Prints, as JSON, the columns with their types and the keys of the metadata of the Parquet file on
// standard input.

#include <iostream>
#include <iterator>
#include <string>

#include "nlohmann/json.hpp"
#include "pmukit/common/parquet/test_reader.h"

int main() {
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  const auto file = pmukit::internal::parquet::test::Read(bytes);
  nlohmann::json schema = {{"columns", file.types}};
  for (const auto& [key, value] : file.metadata) schema["metadata"][key] = true;
  std::cout << schema << '\n';
}
