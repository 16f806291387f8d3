// Debug information as compilers, linkers and distributions really leave it. The programs are
// really built, but the samples are SYNTHETIC. The right answers are those of the plain build, and
// the source says what those are.

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/every_access.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Item is described only beside its destructor.
void Build(const std::string& compiler, const std::string& flags = "") {
  WriteTestFile("shop.h", R"(
    namespace shop {
    struct Item { virtual ~Item(); long id, sold; };
    struct Order { long price, count; Order* next; };
    enum class Side { kBuy, kSell };
    template <typename... All> struct List {};
    template <typename T, long N, bool B, char C, Side S, typename More> struct Book { T rows[N]; long depth; };
    using Big = Book<const Order*, 4, true, 'x', Side::kSell, List<int (*)(Order&), List<>, char[3]>>;
    extern Order orders[8];
    namespace { inline long Cost(const Order& order) { return order.price * order.count; } }
    long Total(Order* order), Sold(Item* item), Depth(Big* book), Second(Order* pair);
    })");
  WriteTestFile("main.cc", R"(#include "shop.h"
    using namespace shop;
    Item::~Item() {}
    Order shop::orders[8];
    void* volatile opaque;
    int main() {
      return Total((Order*)opaque) + Sold((Item*)opaque) + Depth((Big*)opaque) + Cost(orders[3]);
    })");
  WriteTestFile("total.cc", R"(#include "shop.h"
    shop::Order spare[2];
    #define KEPT __attribute__((noinline, used))
    KEPT long shop::Total(Order* order) {
      long sum = orders[1].count;
      for (; order != nullptr; order = order->next) sum += Cost(*order);
      return sum;
    }
    KEPT long shop::Sold(Item* item) { return item->sold; }
    KEPT long shop::Depth(Big* book) { return book->depth; }
    KEPT long shop::Second(Order* pair) { return pair[1].count; })");
  Out(absl::StrCat("rm -rf *.dwo *.dwp; ", compiler, " -O2 -g -w ", flags,
                   " -c main.cc total.cc && ", compiler, " ", flags,
                   " -w -Wl,--build-id main.o total.o -o app"));
  SampleEveryAccess("app", "^shop::[A-Z][a-z]*\\(");
}

// Tests change the binary, which must not look newer than the capture.
std::string Rows(const std::string& options = "") {
  return Out(
      "touch a; pmukit ibs report a --view memory --by member,variable,line --inline --children "
      "--top 100 --format csv " +
      options);
}

std::string Messages(const std::string& options = "") {
  const Outcome outcome =
      Shell("touch a; pmukit ibs report a --view memory --by member " + options);
  return outcome.out + outcome.err;
}

std::string PathById(const std::string& file) {
  return absl::StrCat(".build-id/$(readelf -n ", file,
                      " 2>/dev/null | sed -n 's|.*Build ID: \\(..\\)|\\1/|p').debug");
}

TEST(IbsBuildsTest, SplitDwarfGivesWhatThePlainBuildDoes) {
  for (const std::string compiler : {"g++", "clang++-19"}) {
    Build(compiler);
    EXPECT_THAT(MembersIn("Total|Sold|Second"),
                ElementsAre("shop::Item.sold", "shop::Order.count", "shop::Order.next",
                            "shop::Order.price"));
    const std::string plain = Rows();
    EXPECT_THAT(plain,
                AllOf(HasSubstr("shop::(anonymous namespace)::Cost"), HasSubstr("shop.h:10")));
    for (const std::string flags :
         {"", "-gdwarf-4", "-gz", "-fdebug-types-section", "-gdwarf-4 -fdebug-types-section"}) {
      Build(compiler, "-gsplit-dwarf " + flags);
      EXPECT_EQ(Rows(), plain) << compiler << flags;
    }
    if (compiler == "g++") continue;
    for (const std::string flags : {"-gsplit-dwarf=single", "-gsplit-dwarf -gz=zstd",
                                    "-gsplit-dwarf -fsplit-dwarf-inlining"}) {
      Build(compiler, flags);
      EXPECT_EQ(Rows(), plain) << flags;
    }
  }
}

TEST(IbsBuildsTest, SplitFilesAreFoundWhereTheyHaveMovedAndNamedWhereTheyAreMissing) {
  Build("g++", "-gsplit-dwarf");
  const std::string plain = Rows();
  Out("mkdir -p moved root$PWD && cp app *.dwo root$PWD && mv *.dwo moved");
  EXPECT_THAT(Messages(), AllOf(HasSubstr("total.dwo was not found"), HasSubstr("--debug-dir"),
                                Not(HasSubstr("-g"))));
  EXPECT_EQ(Rows("--debug-dir moved"), plain);
  EXPECT_EQ(Rows("--symfs root"), plain);
  Out("g++ -O2 -g -gsplit-dwarf -Dprice=cost -c total.cc");
  EXPECT_THAT(Messages(), HasSubstr("total.dwo is not used: it is of another build"));
  EXPECT_EQ(Rows("--debug-dir moved"), plain);
}

TEST(IbsBuildsTest, OfSeveralMissingFilesTheFirstByNameIsNamed) {
  Build("g++", "-gsplit-dwarf");
  for (const std::string name : {"early", "ultimate"}) {
    Out(absl::StrCat("g++ -O2 -g -w -gsplit-dwarf -c main.cc -o ", name, ".o && g++ ", name,
                     ".o total.o -Wl,--build-id -o app && rm *.dwo"));
    SampleEveryAccess("app", "^main|^shop::Total");
    for (const std::string jobs : {"--jobs 1", "--jobs 8"}) {
      EXPECT_THAT(Messages(jobs), HasSubstr(name == "early" ? "early.dwo" : "total.dwo")) << jobs;
    }
  }
}

TEST(IbsBuildsTest, APackageIsReadOrElseLibdwIsNamed) {
  Build("g++", "-gsplit-dwarf -gdwarf-4");
  const std::string plain = Rows();
  Out("dwp -e app && rm *.dwo");
  // Which of the two holds depends on the libdw that the command was built with.
  if (absl::StrContains(Messages(), "app.dwp, and this libdw is too old")) {
    EXPECT_THAT(Messages(), AllOf(HasSubstr("elfutils 0.191"), Not(HasSubstr("with -g"))));
    EXPECT_THAT(MembersIn("Sold"), ElementsAre("?"));
    return;
  }
  EXPECT_EQ(Rows(), plain);
  Out("mkdir packages && mv app.dwp packages");
  EXPECT_EQ(Rows("--debug-dir packages"), plain);
}

TEST(IbsBuildsTest, DwzsSharedFileIsFoundByAnyNameAndNamedWhereItIsMissing) {
  for (const std::string naming : {"-M shared", "-M $PWD/shared", "-r", "--dwarf-5 -r"}) {
    Build("g++");
    const std::string plain = Rows();
    const std::string layout = Out("pmukit ibs layout a --type shop::Order");
    Out("cp app twin && dwz -m shared " + naming + " app twin");
    EXPECT_EQ(Rows(), plain) << naming;
    EXPECT_EQ(Out("pmukit ibs layout a --type shop::Order"), layout) << naming;
    Out("mkdir -p moved && mv shared moved");
    EXPECT_THAT(Messages(), AllOf(HasSubstr("shared was not found"), Not(HasSubstr("with -g"))));
    EXPECT_THAT(MembersIn("Total"), ElementsAre("?"));
    EXPECT_EQ(Rows("--debug-dir moved"), plain) << naming;
    Out("cp app shared");
    EXPECT_THAT(Messages(), HasSubstr("shared is of another build"));
    Out("rm shared");
  }
}

TEST(IbsBuildsTest, DwzsStandardFormMayBeCompressed) {
  Build("g++");
  const std::string plain = Rows();
  Out("cp app twin && dwz --dwarf-5 -m shared -r app twin && "
      "for f in app shared; do objcopy --compress-debug-sections $f; done; touch a");
  ASSERT_THAT(Out("readelf -S app"), HasSubstr(".debug_sup"));
  EXPECT_EQ(Rows(), plain);
}

TEST(IbsBuildsTest, DwzMayShareAThreadLocalVariable) {
  WriteTestFile("one.c",
                "__thread struct tally { long hits, misses; } own;"
                "long Get(void) { return own.misses; }");
  Out("gcc -O2 -g -shared -fPIC one.c -o one; cp one two; dwz -m shared -r one two");
  ASSERT_THAT(Shell("readelf --debug-dump=info shared").out, HasSubstr("DW_TAG_variable"));
  SampleEveryAccess("one", "Get");
  EXPECT_THAT(MembersIn("Get"), testing::Contains("tally.misses"));
}

TEST(IbsBuildsTest, DwzMayShareOnlyTexts) {
  WriteTestFile(
      "one.c",
      "struct order { long quantity, price; }; long Get(struct order* p) { return p->price; }");
  WriteTestFile("two.c", "char quantity, price;");
  Out("for n in one two; do gcc -O2 -g -shared -fPIC $n.c -o $n; done; dwz -m shared -r one two");
  ASSERT_THAT(Out("readelf -S shared"), Not(HasSubstr(".debug_info")));
  SampleEveryAccess("one", "Get");
  EXPECT_THAT(MembersIn("Get"), ElementsAre("order.price"));
}

TEST(IbsBuildsTest, ADistributionsDebugFilesServeUnderSymfs) {
  for (const std::string name : {"/usr/lib/debug/.dwz/shop.debug", "../../.dwz/shop.debug"}) {
    Build("g++");
    const std::string plain = Rows();
    SampleEveryAccess("app", "^shop::[A-Z][a-z]*\\(", 1, "/usr/bin/shop");
    Out(absl::StrCat(
        "rm -rf root; d=root/usr/lib/debug; mkdir -p $d/{.dwz,usr/bin} root/usr/bin; cp app twin; "
        "dwz -m $d/.dwz/shop.debug -M ",
        name,
        " app twin; objcopy --only-keep-debug --compress-debug-sections app $d/usr/bin/shop.debug; "
        "strip app -o root/usr/bin/shop; link=$d/",
        PathById("app"), "; mkdir -p $(dirname $link); ln -s ../../usr/bin/shop.debug $link"));
    EXPECT_THAT(Rows("--symfs root"), HasSubstr("shop.h:10")) << name;
    EXPECT_THAT(MembersIn("Sold", "--symfs root"), ElementsAre("shop::Item.sold")) << name;
  }
}

TEST(IbsBuildsTest, TypesInAnotherUnitAndNamesWithoutArgumentsChangeNothing) {
  for (const std::string compiler : {"g++", "clang++-19"}) {
    Build(compiler);
    const auto plain = MembersIn("Total|Sold|Depth|Second");
    Build(compiler, compiler == "g++" ? "-flto" : "-flto -fuse-ld=lld");
    EXPECT_EQ(MembersIn("Total|Sold|Depth|Second"), plain) << compiler;
  }
  Build("clang++-19");
  const std::string plain = Rows();
  const std::string name =
      "shop::Book<const shop::Order *, 4L, true, 'x', (shop::Side)1, shop::List<int "
      "(*)(shop::Order &), shop::List<>, char[3]> >";
  EXPECT_THAT(MembersIn("Depth"), ElementsAre(name + ".depth"));
  Build("clang++-19", "-gsimple-template-names");
  EXPECT_EQ(Rows(), plain);
}

TEST(IbsBuildsTest, DebugFilesAreFoundInDebuginfodsCacheAndInGivenFolders) {
  Build("g++");
  const std::string plain = Rows();
  Out("cp app twin; dwz -m shared -M /nowhere/shared app twin; objcopy --only-keep-debug app "
      "app.dbg; "
      "objcopy -S --add-gnu-debuglink=app.dbg app; mkdir kept; mv app.dbg shared kept");
  EXPECT_THAT(Messages(),
              AllOf(HasSubstr("a separate file that was not found"), Not(HasSubstr("with -g"))));
  EXPECT_EQ(Rows("--debug-dir kept"), plain);
  Out(absl::StrCat(
      "for f in kept/*; do to=by_id/", PathById("$f"),
      "; mkdir -p $(dirname $to); cp $f $to; "
      "id=$(readelf -n $f 2>/dev/null | sed -n 's/.*Build ID: //p'); mkdir -p "
      "cache/debuginfod_client/$id; cp $f cache/debuginfod_client/$id/debuginfo; done"));
  EXPECT_EQ(Rows("--debug-dir .,by_id"), plain);
  const std::string report = " pmukit ibs report a --view memory --by member | grep -c ' sold '";
  EXPECT_EQ(Out("XDG_CACHE_HOME=$PWD/cache" + report), "1\n");
  EXPECT_EQ(Out("DEBUGINFOD_CACHE_PATH=cache/debuginfod_client" + report), "1\n");
  EXPECT_EQ(Out("mv cache .cache; XDG_CACHE_HOME=" + report), "1\n");
  EXPECT_THAT(Messages("--debug-dir none"), HasSubstr("none: is no folder"));
}

TEST(IbsBuildsTest, CodeWithoutTypesGetsItsOwnCause) {
  WriteTestFile("get.s",
                ".globl Get\n.type Get, @function\nGet: mov (%rdi), %rax\nret\n.size Get, .-Get\n");
  WriteTestFile("get.c", "long Get(long* p) { return *p; }");
  for (const std::string compiler : {"gcc", "clang-19"}) {
    Out(compiler + " -g -shared -nostdlib get.s -o app");
    SampleEveryAccess("app", "Get");
    EXPECT_THAT(Messages(), AllOf(HasSubstr("written in assembler"), Not(HasSubstr("with -g"))));
    Out(compiler + " -O2 -g1 -shared -nostdlib get.c -o app");
    SampleEveryAccess("app", "Get");
    EXPECT_THAT(Messages(), AllOf(HasSubstr("lines but no types"), Not(HasSubstr("with -g"))));
  }
}

// g++ takes fixed offsets there, and does not ask the vtable.
TEST(IbsBuildsTest, AWholeObjectHasTheMembersOfItsVirtualBases) {
  WriteTestFile("app.cc", R"(
    struct Shared { long first, second; };
    struct Extra { long count; };
    struct Left : virtual Shared { int left; };
    struct Right : virtual Shared, virtual Extra { char right[20]; };
    struct Diamond : Left, Right { int own; };
    Diamond diamond;
    extern "C" long Visit() { return diamond.second * diamond.count; }
    int main() {})");
  Out("g++ -O2 -g app.cc -o app");
  SampleEveryAccess("app", "Visit");
  EXPECT_THAT(MembersIn("Visit"), ElementsAre("Diamond.count", "Diamond.second"));
}

TEST(IbsBuildsTest, WhatMayBeInUseIsNotCalledCold) {
  WriteTestFile("app.cc", R"(
    struct Less {};
    struct Base { long shared; };
    struct Table : virtual Base { long key; [[no_unique_address]] Less less; char note[112]; long value; };
    Table table;
    extern "C" long Visit(Table* p) { return p->key + p->value + p->shared; }
    extern "C" long Hidden(void* p) { return ((Table*)p)->note[8] + ((Table*)p)->note[16]; })");
  Out("g++ -std=c++20 -O2 -g -shared -fPIC app.cc -o app");
  const auto heats = [](const std::string& functions) {
    SampleEveryAccess("app", functions, 200);
    const json type =
        json::parse(Out("pmukit ibs layout a --type Table --format json"))["types"][0];
    json found = {{"advice", type["advice"][0]["kind"]}};
    for (const json& member : type["members"]) found[member["member"]] = member["heat"];
    return found;
  };
  json found = heats("Visit");
  EXPECT_EQ(found["advice"], "reorder");
  EXPECT_EQ(found["note"], "cold");
  for (const char* const name : {"less", "(virtual bases)"})
    EXPECT_EQ(found.at(name), nullptr) << name;
  found = heats("Visit|Hidden");
  EXPECT_EQ(found["key"], "hot");
  EXPECT_EQ(found.at("note"), nullptr);
}

}  // namespace
}  // namespace pmukit
