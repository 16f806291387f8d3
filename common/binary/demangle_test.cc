#include "pmukit/common/binary/demangle.h"

#include <pthread.h>

#include <map>
#include <string>
#include <string_view>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

std::string Repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(DemangleTest, LeavesOutTypes) {
  for (const auto& [symbol, name] : std::map<std::string, std::string>{
           {"main", "main"},
           {"_Z4spini.isra.0", "spin"},
           {"_ZNK2ns3Box4sizeEv", "ns::Box::size"},
           {"_Z3sumIiET_S0_", "sum<int>"},
           {"_Z4nameB5cxx11v", "name[abi:cxx11]"},
           {"_ZZ4mainENKUlvE_clEv", "main::{lambda()#1}::operator()"},
           {"_ZN12_GLOBAL__N_11fEPc", "(anonymous namespace)::f"},
           {"_Znwm", "operator new"},
           {"_Z", "_Z"},
           {"_ZThn8_NK1A1fEi", "non-virtual thunk to A::f"},
           {"_ZTv0_n24_N1AD1Ev.cold", "virtual thunk to A::~A"},
           {"_ZGTtNK1A4whatEv", "transaction clone for A::what"},
           {"_ZThn16_N1AD0Ev@@LIB_1.0", "non-virtual thunk to A::~A"},
           {"_ZTV1A", "vtable for A"},
           {"_Z99x", "_Z99x"}}) {
    EXPECT_EQ(Demangled(symbol), name);
  }
}

TEST(DemangleTest, TakesANameWithManyReferences) {
  std::string symbol = "_Z1fI1A";
  std::string name = "f<A";
  for (int i = 0; i < 40; ++i) {
    symbol += "S0_";
    name += ", A";
  }
  EXPECT_EQ(Demangled(symbol + "EvS0_"), name + ">");
}

TEST(DemangleTest, KeepsANameThatWouldGrowWithoutEnd) {
  // Each level is an A of the level inside it, twice.
  const auto doubled = [](std::string symbol, std::string_view ids) {
    for (size_t i = 0; i < ids.size(); ++i) symbol += "S0_I";
    symbol += "iiE";
    for (const char id : ids) symbol += {'S', id, '_', 'E'};
    return symbol + "Evv";
  };
  EXPECT_EQ(Demangled(doubled("_Z1fI1AI", "1")), "f<A<A<int, int>, A<int, int> > >");
  for (const char* start : {"_Z1fI1AI", "_Z1fIDp1AI"}) {
    for (const char* ids : {"123456789ABCD", "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"}) {
      EXPECT_EQ(Demangled(doubled(start, ids)), doubled(start, ids));
    }
  }
}

TEST(DemangleTest, KeepsANameWhoseArgumentsGrowWithoutEnd) {
  // Each template argument holds the one before it twice.
  const auto doubled = [](std::string_view ids) {
    std::string symbol = "_Z1fI1AIiiE";
    for (const char id : ids) symbol += {'S', '0', '_', 'I', 'S', id, '_', 'S', id, '_', 'E'};
    return symbol + "Evv";
  };
  EXPECT_EQ(Demangled(doubled("1")), "f<A<int, int>, A<A<int, int>, A<int, int> > >");
  const std::string endless = doubled("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  EXPECT_EQ(Demangled(endless), endless);
}

TEST(DemangleTest, KeepsANameThatWouldBeSearchedWithoutEnd) {
  // The search for the pack to expand visits 2^35 types, and prints nothing.
  std::string symbol = "_Z1fIDp1AIS0_IiiE";
  for (const char id : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    symbol += {'S', '0', '_', 'I', 'S', id, '_', 'S', id, '_', 'E'};
  }
  symbol += "EEvv";
  EXPECT_EQ(Demangled(symbol), symbol);
}

TEST(DemangleTest, KeepsANameThatWouldBeParsedWithoutEnd) {
  // In a conversion operator, each level of template arguments is parsed twice.
  const std::string symbol = "_ZN1Acv" + Repeated("T_I", 60) + "i" + Repeated("E", 60) + "Ev";
  EXPECT_EQ(Demangled(symbol), symbol);
}

TEST(DemangleTest, KeepsANameThatIsTooDeepOrTooLong) {
  EXPECT_EQ(Demangled("_Z1fI" + Repeated("P", 500) + "iEvv"), "f<int" + Repeated("*", 500) + ">");
  for (const int depth : {4000, 400000}) {
    const std::string symbol = "_Z1fI" + Repeated("P", depth) + "iEvv";
    EXPECT_EQ(Demangled(symbol), symbol);
  }
}

TEST(DemangleTest, TakesManyTemplatesAndReferencesOnASmallStack) {
  // libiberty's own entry would put 16 bytes on the stack for each pair of them, 3.6 MB in all.
  std::string text = "_ZZ1fIiEv" + Repeated("1BI" + Repeated("RT_1AIiE", 25) + "E", 19) + "E1x";
  const auto demangle = [](void* symbol) -> void* {
    *static_cast<std::string*>(symbol) = Demangled(*static_cast<std::string*>(symbol));
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 2 << 20);
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, demangle, &text), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  const std::string b = "B<" + Repeated("int&, A<int>, ", 24) + "int&, A<int> >";
  EXPECT_EQ(text, "f<int>(" + Repeated(b + ", ", 18) + b + ")::x");
}

TEST(DemangleTest, TakesRustInBothManglings) {
  // As `c++filt --no-verbose` prints them.
  for (const auto& [symbol, name] : std::map<std::string, std::string>{
           {"_RNvXNtCs6GmmlP4bgsG_1r6engineINtB2_5WheelyENtB2_4Turn4turn",
            "<r::engine::Wheel<u64> as r::engine::Turn>::turn"},
           {"_ZN63_$LT$r..engine..Wheel$LT$u64$GT$$u20$as$u20$r..engine..Turn$GT$4spin"
            "17h00982f5b44ae3300E",
            "<r::engine::Wheel<u64> as r::engine::Turn>::spin"},
           {"_ZN4core3fmt5write17h00982f5b44ae3300E.llvm.123", "core::fmt::write"},
           {"_RNCNvC1r4main0.llvm.123", "r::main::{closure#0}"},
           {"_RNvC1ru8gdel_5qa", "r::gödel"},
           {"_ZN1A17hundred_and_sevenEv", "A::hundred_and_seven"},
           {"_Run", "_Run"}}) {
    EXPECT_EQ(Demangled(symbol), name);
  }
}

TEST(DemangleTest, KeepsARustNameWithoutEnd) {
  for (const std::string symbol : {
           "_RNvB_1f",                      // A path that is inside itself.
           "_RINvC1r1fFGzzzzzzzzz_EuE",     // A function type with 10^16 lifetimes.
           "_RNvC1r1fIC1rFGzzzzzzzzz_EuE",  // The same, in a part that is not printed.
       }) {
    EXPECT_EQ(Demangled(symbol), symbol);
  }
}

}  // namespace
}  // namespace pmukit::internal
