// Damaged and huge DWARF costs the type that it describes, and no other.

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstring>
#include <memory>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::test {
namespace {

using pmukit::internal::ElfFile;
using pmukit::internal::ForEachChild;
using pmukit::internal::NameOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Each source gets a struct that must not suffer.
std::string Build(std::string_view source) {
  return Compile("g++ -O1 -g -shared -fPIC -nostdlib", absl::StrCat(source, R"(
    struct Sound { long a, b; };
    extern "C" long UseSound(Sound* p) { return p->b; })"));
}

void ExpectOnlyUseIsLost(std::string bytes) {
  TestBinary binary(std::move(bytes));
  EXPECT_THAT(binary.Touches("Use"), ElementsAre("?"));
  EXPECT_THAT(binary.Touches("UseSound"), ElementsAre("Sound.b"));
  EXPECT_THAT(binary.warnings(), ElementsAre(HasSubstr("damaged, or too large or deep")));
}

// Gives the entry named `from`, which may be a member, the type named `to`.
std::string Retyped(std::string bytes, std::string_view from, std::string_view to) {
  const std::unique_ptr<ElfFile> file = Must(ElfFile::FromBytes(bytes));
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      dwarf_begin_elf(file->handle(), DWARF_C_READ, nullptr), dwarf_end);
  Dwarf_CU* next = nullptr;
  Dwarf_Die unit;
  EXPECT_EQ(dwarf_get_units(dwarf.get(), nullptr, &next, nullptr, nullptr, &unit, nullptr), 0);
  Dwarf_Attribute type = {};
  uint32_t target = 0;
  const auto look_at = [&](Dwarf_Die& entry, int) {
    if (NameOf(entry) == from) dwarf_attr(&entry, DW_AT_type, &type);
    if (NameOf(entry) == to) target = dwarf_cuoffset(&entry);
  };
  ForEachChild(unit, [&](Dwarf_Die& entry, int tag) {
    look_at(entry, tag);
    ForEachChild(entry, look_at);
  });
  EXPECT_EQ(type.form, DW_FORM_ref4);
  std::memcpy(&bytes[reinterpret_cast<const char*>(type.valp) - file->bytes().data()], &target, 4);
  return bytes;
}

std::string Nested(int depth) {
  std::string source = "struct T0 { long m; };";
  for (int i = 1; i < depth; ++i) absl::StrAppend(&source, "struct T", i, "{ T", i - 1, " m; };");
  return absl::StrCat(source, "extern \"C\" long Use(T", depth - 1, "* p) { return *(long*)p; }");
}

TEST(LimitsTest, TypesNestOnlySoDeep) {
  TestBinary binary(Build(Nested(63)));
  std::string path = "T62";
  for (int i = 0; i < 63; ++i) path += ".m";
  EXPECT_THAT(binary.Touches("Use"), ElementsAre(path));
  EXPECT_THAT(binary.warnings(), IsEmpty());
  ExpectOnlyUseIsLost(Build(Nested(64)));
  ExpectOnlyUseIsLost(Build(Nested(1000)));
}

TEST(LimitsTest, AStructThatHoldsItselfIsUnknown) {
  const std::string bytes = Build(R"(
    struct Loop { long left, right; };
    extern "C" long Use(Loop* p) { return p->left; })");
  EXPECT_THAT(TestBinary(bytes).Touches("Use"), ElementsAre("Loop.left"));
  ExpectOnlyUseIsLost(Retyped(Retyped(bytes, "left", "Loop"), "right", "Loop"));
}

TEST(LimitsTest, ATypedefOfItselfIsUnknown) {
  const std::string bytes = Build(R"(
    typedef struct Plain { long m; } Alias;
    extern "C" long Use(Alias* p) { return p->m; })");
  ExpectOnlyUseIsLost(Retyped(bytes, "Alias", "Alias"));
}

TEST(LimitsTest, AStructHasOnlySoManyMembers) {
  std::string members = "m0";
  for (int i = 1; i <= 1 << 16; ++i) absl::StrAppend(&members, ",m", i);
  // As C, since g++ takes quadratic time over it.
  ExpectOnlyUseIsLost(Compile("gcc -O1 -g -shared -fPIC -nostdlib -x c",
                              absl::StrCat("struct Wide { long ", members, R"(; };
    long Use(struct Wide* p) { return p->m1; }
    struct Sound { long a, b; };
    long UseSound(struct Sound* p) { return p->b; })")));
}

// There are 2^24 paths to its first byte.
TEST(LimitsTest, ASearchOfUnionsInUnionsNamesNoMember) {
  std::string source = "union U0 { long a, b; };";
  for (int i = 1; i < 24; ++i)
    absl::StrAppend(&source, "union U", i, "{ union U", i - 1, " a, b; };");
  source += "long Use(union U23* p) { return *(long*)p; }";
  TestBinary binary(Compile("gcc -O1 -fno-strict-aliasing -g -shared -nostdlib -x c", source));
  EXPECT_THAT(binary.Touches("Use"), ElementsAre(testing::AnyOf("?", "U23")));
}

TEST(LimitsTest, AHugeFunctionIsNotAnalysed) {
  TestBinary binary(Build(R"(
    struct Small { long m; };
    extern "C" long Use(Small* p) {
      asm volatile(".rept 140000; cld; .endr");
      return p->m;
    })"));
  EXPECT_THAT(binary.Touches("Use"), ElementsAre("?"));
  EXPECT_THAT(binary.Touches("UseSound"), ElementsAre("Sound.b"));
}

TEST(LimitsTest, DamageToAnyByteOfDwarfIsSurvived) {
  const std::string bytes = Build(R"(
    namespace n { struct Node { Node* next; union { long i; double d[2]; }; unsigned bits : 3; }; }
    n::Node nodes[4];
    extern "C" long Use(n::Node* p, long i) {
      n::Node local = nodes[i];
      asm volatile("" : : "r"(&local) : "memory");
      for (; p->next != nullptr; p = p->next) i += p->bits + p->i;
      return i + local.i;
    })");
  const std::unique_ptr<ElfFile> file = Must(ElfFile::FromBytes(bytes));
  const std::set<std::string> whole = TestBinary(bytes).Touches("Use");
  std::mt19937 random(1);
  int changed = 0;
  for (const char* const name : {".debug_info", ".debug_abbrev", ".debug_loclists"}) {
    const GElf_Shdr section = file->FindSection(name).value().header;
    for (size_t i = 0; i < 3 * section.sh_size; ++i) {
      std::string damaged = bytes;
      damaged[section.sh_offset + (i / 3)] = static_cast<char>(i % 3 == 0 ? 0xff : random());
      TestBinary binary(std::move(damaged));
      changed += binary.Touches("Use") != whole;
      binary.data().TypesNamed("n::Node");
    }
  }
  EXPECT_GT(changed, 100) << "the damage was not met";
}

}  // namespace
}  // namespace pmukit::test
