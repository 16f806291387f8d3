#include "pmukit/ibs/profile/key_table.h"

#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace pmukit::ibs::internal {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(KeyTableTest, EveryKeyHasOneRowWithANameOfItsOwn) {
  std::set<std::string_view> names;
  for (size_t i = 0; i <= static_cast<size_t>(Key::kAllocation); ++i) {
    const auto key = static_cast<Key>(i);
    EXPECT_EQ(std::ranges::count(AllKeys(), key, &KeyRow::key), 1);
    names.insert(NameOf(key));
  }
  EXPECT_EQ(names.size(), AllKeys().size());
}

TEST(KeyTableTest, WhatLastsHasNoPidFolderOrLoadAddress) {
  NamePool names;
  const NamedSite site = {{names.Intern("scan", names.Intern("/opt/app")),
                           names.Intern(pmukit::internal::SourceLine{"/src/a.c", 7}), 0x5500'0040},
                          0x40};
  const Thread thread = {7, 8, names.Intern("worker"), names.Intern("app")};
  const Subject subject = {
      .site = &site, .thread = &thread, .processor = {.cpu = 5, .node = 1, .ccx = {}}};
  EXPECT_THAT(LastingKeyOf(subject, {Key::kAddress, Key::kLine, Key::kBinary, Key::kThread,
                                     Key::kNode, Key::kCcx}),
              ElementsAre(Pair("address", "0x40"), Pair("line", "a.c:7"), Pair("symbol", "scan"),
                          Pair("binary", "app"), Pair("thread", "worker"), Pair("node", "1"),
                          Pair("ccx", "")));
}

TEST(KeyTableTest, TypesOfOneNameDifferByTheirLayouts) {
  NamePool names;
  DataType small;
  DataType large;
  small.fingerprint = 1;
  large.fingerprint = 2;
  const DataSite a = {
      .type = &small, .type_name = names.Intern("node"), .member = names.Intern("key")};
  DataSite b = a;
  b.offset = 4;
  const GroupIds ids(Key::kMember);
  EXPECT_EQ(ids.Of({.data_site = &a}), ids.Of({.data_site = &b}));
  b.type = &large;
  EXPECT_NE(ids.Of({.data_site = &a}), ids.Of({.data_site = &b}));
}

TEST(NamePoolTest, AModuleIsOneBuildAtAnyPath) {
  NamePool names;
  const auto map = [&](const char* path, const char* build_id) {
    return names.Intern(MappedBinary{{Binary::Kind::kFile, path, build_id}});
  };
  const MappedBinary* const first = map("/a/app", "ab12");
  EXPECT_EQ(map("/b/app", "ab12")->module, first->module);
  EXPECT_EQ(*map("/b/app", "ab12")->module_path, "/a/app");
  EXPECT_EQ(map("/a/app", "")->module, first->module);
  EXPECT_NE(map("/a/app", "cd34")->module, first->module);
  EXPECT_NE(map("/c/app", "")->module, first->module);
}

}  // namespace
}  // namespace pmukit::ibs::internal
