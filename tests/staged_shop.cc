#include "pmukit/tests/staged_shop.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;

constexpr uint64_t kOrderBytes = 256;
constexpr std::string_view kShop = R"(
    namespace shop {
    struct Order { long id; char note[240]; int price; int count; };
    struct alignas(64) Stats { long reads; long writes; };
    template <class T> struct Box { T value; };
    }
    namespace a { struct Twin { long x; }; }
    namespace b { struct Twin { long y; }; }
    typedef struct Unused { char flag; unsigned low : 3, high : 7; double ratio; short tail; } Alias;
    Alias unused;
    shop::Stats stats;
    shop::Box<shop::Box<long>> box;
    a::Twin one;
    b::Twin other;
    shop::Order* orders = new shop::Order[64];
    long Id(const shop::Order& order) { return order.id; }
    void SetPrice(shop::Order* order, int price) { order->price = price; }
    long Peek(long address) { return *(long*)(address + 24); }
    long Reads() { return stats.reads; }
    void SetReads(long n) { stats.reads = n; }
    void SetWrites(long n) { stats.writes = n; }
    [[gnu::naked]] long Value(const shop::Order* order) {
      asm("mov (%rdi),%rax; mov 248(%rdi),%edx; ret");
    })";

}  // namespace

void StageShop(std::string_view compiler, int rounds, int peeked) {
  StagedRun run(kShop,
                {"orders", "&stats", "&box", "&one", "&other", "Id", "SetPrice", "Peek", "Reads",
                 "SetReads", "SetWrites", "Value"},
                compiler);
  for (int round = 0; round < rounds; ++round) {
    for (uint64_t i = 0; i < 64; ++i) {
      const uint64_t order = run["orders"] + (i * kOrderBytes);
      run.Add({.ip = run["Value"], .address = order, .latency = 300});
      run.Add({.ip = run["Value"] + 3, .address = order + 248, .bytes = 4, .latency = 100});
      run.Add({.ip = run["Id"], .address = order});
      if (i % 2 == 0) run.Add({run["SetPrice"], order + 248, 4, true});
    }
    run.Add({.ip = run["Peek"], .address = run["orders"] + peeked, .latency = 100}, 16);
    run.Add({.ip = run["SetReads"], .address = run["&stats"], .is_store = true, .thread = 1}, 20);
    run.Add({run["Reads"], run["&stats"], 8, false, 240, 1, true}, 20);
    run.Add({run["SetWrites"], run["&stats"] + 8, 8, true, 0, 2}, 20);
    for (const char* global : {"&box", "&one", "&other"}) run.Add({run["Peek"], run[global]});
  }
  run.Save();
}

json Json(std::string_view verb, std::string_view options) {
  return json::parse(Out(absl::StrCat("pmukit ibs ", verb, " perf.data --format json ", options)));
}

json Column(const json& rows, const std::string& key) {
  json values = json::array();
  for (const json& row : rows) values.push_back(row.at(key));
  return values;
}

}  // namespace pmukit::ibs::test
