// `ibs layout`.

#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"
#include "pmukit/tests/staged_shop.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(IbsLayoutTest, AMemberInWhichAccessesWithoutATypeFallIsNotCold) {
  StageShop("g++ -g -O2", 1, /*peeked=*/24);
  const json order = Json("layout", "--type shop::Order")["types"][0];
  EXPECT_EQ(Column(order["members"], "heat"), json({"hot", nullptr, "hot", "cold"}));
  EXPECT_EQ(Column(order["advice"], "kind"), json({"reorder"}));
}

TEST(IbsLayoutTest, RanksTypesAndAdvises) {
  StageShop();
  const json types = Json("layout", "--top 2")["types"];
  ASSERT_EQ(Column(types, "type"), json({"shop::Order", "shop::Stats"}));
  const json& order = types[0];
  EXPECT_DOUBLE_EQ(order["latency_share"], 25600.0 / 32000);
  EXPECT_EQ(Column(order["members"], "loads"), json({128, 0, 64, 0}));
  EXPECT_EQ(Column(order["members"], "stores"), json({0, 0, 32, 0}));
  EXPECT_EQ(Column(order["members"], "latency_share"), json({0.75, 0, 0.25, 0}));
  EXPECT_EQ(Column(order["members"], "writers"), json({0, 0, 1, 0}));
  ASSERT_EQ(Column(order["advice"], "kind"), json({"reorder", "split"}));
  EXPECT_EQ(order["hot_lines"], 2);
  EXPECT_EQ(order["advice"][0]["hot_lines_after"], 1);
  EXPECT_THAT(order["advice"][1]["members"].dump(), HasSubstr("note"));
  EXPECT_EQ(types[1]["advice"][0]["kind"], "pad");
  EXPECT_EQ(types[1]["advice"][0]["offsets"], json({0, 64}));
  EXPECT_EQ(Json("layout", "--type Order")["types"], json::array({order}));
}

TEST(IbsLayoutTest, EveryFormatHasTheLayout) {
  StageShop();
  const std::string advice = "Declare the members in this order: id, price";
  EXPECT_THAT(Out("pmukit ibs layout perf.data"), HasSubstr(advice));
  EXPECT_THAT(Out("pmukit ibs layout perf.data --type Order --format csv | cut -d, -f1,2,5,6"),
              HasSubstr("shop::Order,note,8,240\n"));
  EXPECT_EQ(Out("pmukit ibs layout perf.data --format csv | wc -l"), "6\n");
  for (const char* command : {"layout", "report --by member"}) {
    EXPECT_THAT(Out(absl::StrCat("pmukit ibs ", command, " perf.data --html p >/dev/null; cat p")),
                AllOf(HasSubstr(advice), HasSubstr("shop::Box&lt;"), Not(HasSubstr("Box<"))));
  }
}

TEST(IbsLayoutTest, ShowsHolesAndBitFieldsOfATypeWithoutSamples) {
  StageShop();
  EXPECT_THAT(Out("pmukit ibs layout perf.data --type Alias | tr -s ' '"),
              HasSubstr("0 0 1 flag char\n"
                        "0 1 3 from 0 low unsigned int\n"
                        "0 1 7 from 3 high unsigned int\n"
                        "0 2 6 from 2 (hole)\n"
                        "0 3 5 (hole)\n"
                        "0 8 8 ratio double\n"
                        "0 16 2 tail short int\n"
                        "0 18 6 (padding)\n"));
}

TEST(IbsLayoutTest, FindsATypeAsItIsTypedOrSaysWhyNot) {
  StageShop();
  for (const char* name : {"shop::Order", "'struct Order'", "order", "::shop::Order"}) {
    EXPECT_EQ(Column(Json("layout", absl::StrCat("--type ", name))["types"], "size"), json({256}));
  }
  EXPECT_THAT(Shell("pmukit ibs layout perf.data --type Twin").err,
              AllOf(HasSubstr("a::Twin"), HasSubstr("b::Twin")));
  EXPECT_THAT(Shell("pmukit ibs layout perf.data --type Ordre").err, HasSubstr("shop::Order"));
  EXPECT_EQ(Shell("pmukit ibs layout perf.data --type ''").status, 1);
  EXPECT_EQ(Shell("pmukit ibs layout perf.data --type Order --top 3").status, 2);
}

// Each type is a global array, of whose objects the members x and y are hot.
json AdviceOnXAndY(std::string source, const std::vector<std::string>& types,
                   std::string_view compiler) {
  std::vector<std::string> expressions = {"Peek"};
  absl::StrAppend(&source, "\nlong Peek(long address) { return *(long*)(address + 24); }\n");
  for (const std::string& type : types) {
    absl::StrAppendFormat(&source, "struct %1$s all%1$s[64];\n", type);
    for (const char* form : {"&all@->x", "&all@->y", "sizeof *all@"}) {
      expressions.push_back(absl::StrReplaceAll(form, {{"@", type}}));
    }
  }
  StagedRun run(source, expressions, compiler);
  for (size_t type = 1; type < expressions.size(); type += 3) {
    for (uint64_t i = 0; i < 128; ++i) {
      const uint64_t address =
          run[expressions[type + (i % 2)]] + (i / 2 * run[expressions[type + 2]]);
      run.Add({.ip = run["Peek"], .address = address, .latency = 100});
    }
  }
  run.Save();
  json advice;
  for (const json& type : json(Json("layout", "")["types"])) advice[type["type"]] = type["advice"];
  return advice;
}

TEST(IbsLayoutTest, ACStructsFirstMemberStaysIfItIsAStruct) {
  const std::string source = R"(
      struct Base { int kind; long references; };
      struct Derived { struct Base base; char name[96]; long x; char notes[96]; long y; };)";
  const json in_c = AdviceOnXAndY(source, {"Derived"}, "gcc -x c -g -O2")["Derived"];
  EXPECT_EQ(in_c[0]["order"], json({"base", "x", "y", "name", "notes"}));
  EXPECT_EQ(in_c[1]["members"], json({"name", "notes"})) << "are split off";
  EXPECT_EQ(AdviceOnXAndY(source, {"Derived"}, "g++ -g -O2")["Derived"][0]["order"][0], "x");
}

TEST(IbsLayoutTest, AnOrderForRustNeedsReprC) {
  // The unit is C, which is relabelled as DW_LANG_Rust. `:` drops the arguments that follow.
  constexpr std::string_view kAsRust = R"(gcc -x c -g -O2 -w -S -dA program.cc -o - |
      sed 's/0x[0-9a-f]*\s*# DW_AT_language/0x1c/' | gcc -x assembler - -o program && :)";
  const std::string source = "struct Entry { long x; char name[200]; long y; };";
  EXPECT_THAT(AdviceOnXAndY(source, {"Entry"}, kAsRust)["Entry"][0]["message"].dump(),
              HasSubstr("#[repr(C)]"));
  EXPECT_THAT(AdviceOnXAndY(source, {"Entry"}, "gcc -x c -g -O2").dump(),
              AllOf(HasSubstr("reorder"), Not(HasSubstr("repr"))));
}

TEST(IbsLayoutTest, FirstMembersThatAnotherTypeSharesStay) {
  const json advice = AdviceOnXAndY(R"(
      struct Body { short kind; double mass; char name[96]; long x; char notes[96]; long y; };
      struct Cell { short kind; double mass; long x; char children[200]; long y; };
      struct Other { short port; double ratio; long x; char rest[200]; long y; };)",
                                    {"Body", "Cell", "Other"}, "g++ -g -O2");
  EXPECT_EQ(advice["Body"][0]["order"], json({"kind", "mass", "x", "y", "name", "notes"}));
  EXPECT_EQ(advice["Cell"][0]["order"], json({"kind", "mass", "x", "y", "children"}));
  EXPECT_THAT(advice["Cell"][0]["message"].dump(), HasSubstr("Body starts the same way"));
  EXPECT_EQ(advice["Other"][0]["order"][0], "x");
}

TEST(IbsLayoutTest, OneObjectReadAsTwoTypesSharesMembersOfAnyName) {
  StagedRun run(R"(
      struct Node { long tag; };
      struct Body { long kind; char name[104]; long x; char notes[104]; long y; };
      Body* bodies = new Body[64];
      long Tag(Node* node) { return node->tag; }
      [[gnu::naked]] long Both(Body* body) { asm("mov 112(%rdi),%rax; add 224(%rdi),%rax; ret"); })",
                {"bodies", "Tag", "Both"});
  for (uint64_t body = run["bodies"]; body < run["bodies"] + (64 * 232); body += 232) {
    run.Add({.ip = run["Tag"], .address = body});
    run.Add({.ip = run["Both"], .address = body + 112, .latency = 100});
    run.Add({.ip = run["Both"] + 4, .address = body + 224, .latency = 100});
  }
  run.Save();
  EXPECT_EQ(Json("layout", "--type Body")["types"][0]["advice"][0]["order"],
            json({"kind", "x", "y", "name", "notes"}));
}

TEST(IbsLayoutTest, ATypeOfASystemHeaderGetsNoAdviceEvenIfThreadsContend) {
  for (const char* compiler : {"gcc -x c -g -O2", "g++ -gdwarf-4 -O2"}) {
    StagedRun run(R"(
        #include <sys/stat.h>
        struct stat files[64];
        long Peek(long address) { return *(long*)(address + 24); })",
                  {"Peek", "&files->st_dev", "&files->st_mtim", "sizeof *files"}, compiler);
    for (uint64_t i = 0; i < 64; ++i) {
      for (const char* member : {"&files->st_dev", "&files->st_mtim"}) {
        run.Add({.ip = run["Peek"],
                 .address = run[member] + (i * run["sizeof *files"]),
                 .latency = 100});
      }
      run.Add({.ip = run["Peek"],
               .address = run["&files->st_dev"],
               .is_store = true,
               .thread = static_cast<uint32_t>(i % 2)});
    }
    run.Save();
    const json advice = Json("layout", "--type stat")["types"][0]["advice"];
    ASSERT_EQ(Column(advice, "kind"), json({"none"})) << compiler;
    EXPECT_THAT(advice[0]["message"].dump(),
                AllOf(HasSubstr("system header"), HasSubstr("contend")));
  }
}

TEST(IbsLayoutTest, OnlyObjectsOnTheHeapNeedAnAllocatorThatAligns) {
  for (const std::string works : {"global", "allocated"}) {
    StagedRun run(R"(
        struct Work { long sum; };
        _Alignas(16) struct Work global[2];
        struct Work* allocated;
        __attribute__((constructor)) void Start() { allocated = __builtin_calloc(2, 8); }
        void Set(struct Work* work) { work->sum = 1; })",
                  {"Set", works}, "gcc -x c -g -O2");
    for (const uint32_t thread : {0, 1}) {
      run.Add({.ip = run["Set"],
               .address = run[works] + (uint64_t{8} * thread),
               .is_store = true,
               .thread = thread},
              20);
    }
    run.Save();
    const json advice = Json("layout", "")["types"][0]["advice"][0];
    EXPECT_EQ(advice["kind"], "align");
    EXPECT_EQ(absl::StrContains(advice["message"].dump(), "aligned_alloc"), works == "allocated");
  }
}

// Structs of seeded members, some with a base class or a vtable pointer.
class RandomStructs {
 public:
  static constexpr size_t kCount = 60;
  static constexpr size_t kMembers = 14;

  RandomStructs() {
    constexpr const char* kHeads[] = {"{", "{", ": Plain {", ": Dynamic {",
                                      "{ virtual void F() {}"};
    constexpr const char* kForms[] = {"char @",           "short @",       "int @",
                                      "double @",         "long double @", "char @[75]",
                                      "int @[21]",        "Plain @",       "unsigned @ : 5",
                                      "unsigned @ : 29",  "long @ : 40",   "char @ : 3",
                                      "alignas(32) int @"};
    for (size_t i = 0; i < kCount; ++i) {
      heads_.emplace_back(kHeads[random_() % std::size(kHeads)]);
      for (size_t j = 0; j < kMembers; ++j) {
        std::string form = kForms[random_() % std::size(kForms)];
        declarations_[i][MemberName(j)] = form.replace(form.find('@'), 1, MemberName(j));
      }
    }
  }

  static std::string MemberName(size_t number) { return absl::StrFormat("m%02d", number); }

  // The compiler tells where a member starts, even a bit field, by the first bit that it sets.
  static std::string BitOffset(size_t number, std::string_view member) {
    return absl::StrFormat("FirstBit<S%d>([](auto& s) { SET(s.%s); })", number, member);
  }

  // `orders` replace the declared ones.
  std::string Source(const std::map<size_t, json>& orders) const {
    std::string source = R"(
        #define SET(m) if constexpr (requires { &m; }) *(char*)&m = 1; else m = 1
        template <class T> long FirstBit(auto set) {
          alignas(T) unsigned char bytes[sizeof(T)] = {};
          set(*(T*)bytes);
          long i = 0;
          while (bytes[i] == 0) ++i;
          return 8 * i + __builtin_ctz(bytes[i]);
        }
        struct Plain { long wide; char narrow; };
        struct Dynamic { virtual void G() {} char small; };
        long Peek(long address) { return *(char*)(address + 1); })";
    for (const auto& [i, members] : declarations_) {
      absl::StrAppend(&source, "\nstruct S", i, " ", heads_[i]);
      for (size_t j = 0; j < kMembers; ++j) {
        const std::string name =
            orders.contains(i) ? orders.at(i).at(j).get<std::string>() : MemberName(j);
        absl::StrAppend(&source, " ", members.at(name), ";");
      }
      absl::StrAppend(&source, " } s", i, "[32];");
    }
    return source;
  }

  static std::vector<std::string> Expressions() {
    std::vector<std::string> expressions = {"Peek"};
    for (size_t i = 0; i < kCount; ++i) {
      expressions.push_back(absl::StrCat("s", i));
      expressions.push_back(absl::StrCat("sizeof(S", i, ")"));
      for (size_t j = 0; j < kMembers; ++j) expressions.push_back(BitOffset(i, MemberName(j)));
    }
    return expressions;
  }

  // Three members of each are hot.
  void AddSamples(StagedRun& run) {
    for (size_t i = 0; i < kCount; ++i) {
      for (int hot = 0; hot < 3; ++hot) {
        uint64_t address =
            run[absl::StrCat("s", i)] + (run[BitOffset(i, MemberName(random_() % kMembers))] / 8);
        for (int object = 0; object < 32; ++object) {
          run.Add({.ip = run["Peek"], .address = address, .bytes = 1, .latency = 100});
          address += run[absl::StrCat("sizeof(S", i, ")")];
        }
      }
    }
  }

 private:
  std::mt19937 random_{1};
  std::vector<std::string> heads_;
  std::map<size_t, std::map<std::string, std::string>> declarations_;
};

TEST(IbsLayoutTest, TheCompilerAgreesWithLayoutsAndWithAdvisedOnes) {
  constexpr std::string_view kCompiler = "g++ -std=c++20 -g -O0";
  RandomStructs structs;
  StagedRun before(structs.Source({}), RandomStructs::Expressions(), kCompiler);
  structs.AddSamples(before);
  before.Save();
  std::map<size_t, json> advice;
  std::map<size_t, json> orders;
  size_t compared = 0;
  const json types = Json("layout", "")["types"];
  for (const json& type : types) {
    const std::string name = type["type"];
    if (!name.starts_with('S')) continue;
    const size_t number = std::stoul(name.substr(1));
    EXPECT_EQ(type["size"], before["sizeof(" + name + ")"]);
    for (const json& member : type["members"]) {
      if (!member["member"].get<std::string>().starts_with('m')) continue;
      const int bit = member["bit_offset"].is_null() ? 0 : member["bit_offset"].get<int>();
      EXPECT_EQ((8 * member["offset"].get<int>()) + bit,
                before[RandomStructs::BitOffset(number, member["member"].get<std::string>())]);
      ++compared;
    }
    EXPECT_NE(type["advice"][0]["kind"], "none") << type;
    if (type["advice"][0]["kind"] != "reorder") continue;
    advice[number] = type["advice"][0];
    orders[number] = advice[number]["order"];
  }
  EXPECT_EQ(compared, RandomStructs::kCount * RandomStructs::kMembers);
  EXPECT_GT(advice.size(), RandomStructs::kCount / 2);

  const StagedRun after(structs.Source(orders), RandomStructs::Expressions(), kCompiler);
  for (const auto& [number, one] : advice) {
    EXPECT_EQ(one["size_after"], after[absl::StrCat("sizeof(S", number, ")")]) << number;
    for (size_t j = 0; j < RandomStructs::kMembers; ++j) {
      EXPECT_EQ(one["offsets"][j],
                after[RandomStructs::BitOffset(number, one["order"][j].get<std::string>())] / 8)
          << number << one;
    }
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
