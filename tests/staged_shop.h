#ifndef PMUKIT_TESTS_STAGED_SHOP_H_
#define PMUKIT_TESTS_STAGED_SHOP_H_

#include <string>
#include <string_view>

#include "nlohmann/json.hpp"

// A program with several types, and the means to ask about their data and their layouts.
namespace pmukit::ibs::test {

// Writes perf.data, whose samples are SYNTHETIC. Each round has 128 + 64 + 32 accesses to orders,
// 60 to the counters, 16 that have no type, and 3 others. The 16 lie `peeked` bytes from the first
// order.
void StageShop(std::string_view compiler = "g++ -g -O2", int rounds = 1, int peeked = -8);

// What `ibs VERB` says of perf.data.
nlohmann::json Json(std::string_view verb, std::string_view options);
nlohmann::json Column(const nlohmann::json& rows, const std::string& key);

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_TESTS_STAGED_SHOP_H_
