#include "pmukit/cell/oprofile/catalog.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::cell::oprofile {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string kZero = "name:zero type:mandatory default:0x0\n\t0x0 none\n";

std::string Folder(const std::string& cpu, const std::string& events,
                   const std::optional<std::string>& masks = kZero) {
  std::filesystem::create_directories(TestPath(cpu));
  WriteTestFile(cpu + "/events", events);
  if (masks) WriteTestFile(cpu + "/unit_masks", *masks);
  return TestPath(cpu);
}

std::string Linted(const std::string& folder) {
  std::string lines;
  for (const Finding& one : Must(Lint(folder))) {
    absl::StrAppend(&lines, std::filesystem::path(one.file).filename().string(), ":", one.line,
                    one.severity == Finding::Severity::kError ? " E " : " W ", one.message, "\n");
  }
  return lines;
}

TEST(CatalogTest, ReadsIncludesNamedEntriesAndMergedMasks) {
  Folder("x/base", "event:0x3c counters:cpuid um:zero minimum:6 filter:2 name:A : first: # text\n");
  const Catalog catalog = Must(Load(
      Folder("x/new", "include:x/base # why\nname:B(1) ext:ibs_op event:0XfF um:m,n :glued text\n",
             "include:x/base\nname:m type:exclusive default:b\n\t0x1 extra: a one\n\t0x2 "
             "extra:cmask=10,inv b\n"
             "name:n type:exclusive default:0x40\n\t0x40 other\n") +
      "/"));
  ASSERT_EQ(catalog.events.size(), 2);
  EXPECT_EQ(catalog.events[0].description, "first: # text");
  EXPECT_EQ(catalog.events[0].filter, 2);
  EXPECT_EQ(catalog.events[1].number, 255);
  EXPECT_EQ(catalog.events[1].description, "glued text");
  const Mask merged = catalog.MaskOf(catalog.events[1]).value();
  EXPECT_EQ(merged.default_value, 0x42);
  ASSERT_EQ(merged.entries.size(), 3);
  EXPECT_EQ(merged.entries[1].extra, "cmask=10,inv");
  EXPECT_EQ(merged.entries[1].description, "b");
}

TEST(CatalogTest, UntidyFilesLoad) {
  const Catalog catalog = Must(Load(Folder("x/y",
                                           "\xef\xbb\xbfMy events: a list\r\n\r\n  Event: 0x1  "
                                           "UM:zero NAME:A: text \r\nevent:0x2 name:B",
                                           "Name:zero Type:MANDATORY\r\n    0X0 none")));
  ASSERT_EQ(catalog.events.size(), 2);
  EXPECT_EQ(catalog.events[0].name, "A");
  EXPECT_EQ(catalog.events[0].description, "text");
  ASSERT_EQ(catalog.findings.size(), 1);
  EXPECT_THAT(catalog.findings[0].message, HasSubstr("title"));
}

TEST(CatalogTest, TheCellsMasksServeWhereThereAreNone) {
  const Catalog catalog =
      Must(Load(Folder("x/y", "event:0x1bca um:PPU_0123_cycles name:A", std::nullopt)));
  EXPECT_EQ(catalog.MaskOf(catalog.events[0]).value().default_value, 0x33);
  EXPECT_THAT(ErrorOf(Load(Folder("x/y", "event:0x1 um:x41 name:A", std::nullopt))),
              HasSubstr("no unit_masks"));
}

TEST(CatalogTest, FaultsHaveTheirLine) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"event:0x1 colour:red name:A", "'colour:red' is not KEY:VALUE"},
           {"event:0x1 event:0x2 name:A", "event: is given twice"},
           {"event:0x1", "the event lacks its name"},
           {"event:0x100000000 name:A", "'0x100000000' does not fit"},
           {"event:0x1 minimum:10,000 name:A", "'10,000' is not a number"},
           {"event:0x1 um: name:A", "um: lacks its value"},
           {"event:0x1 counters:0,,1 name:A", "'0,,1' is neither"},
           {"event:0x1 um:zero,zero name:A", "masks can be merged only"},
           {"event:0x1 um:one name:A", "unknown mask 'one'"},
           {"a wrapped description", "'a' is not"},
           {"include:../../etc", "an include names"},
           {"include:x/none", "cannot include 'x/none'"},
           {"include:x/y", "include cycle"}}) {
    EXPECT_THAT(ErrorOf(Load(Folder("x/y", "event:0x9 name:Z\n" + line))),
                HasSubstr("events:2: " + cause));
  }
  for (const auto& [masks, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\t0x1 stray", "1: this entry has no mask"},
           {"name:m type:odd", "1: 'odd' is none"},
           {"name:m type:mandatory", "1: a mandatory mask has one"},
           {"name:m type:exclusive default:0x2\n\t0x1 a", "1: the default is none"},
           {"name:m type:bitmask default:0x3\n\t0x1 a", "1: the default has bits"},
           {"name:m type:bitmask default:b\n\t0x1 a", "1: the default 'b'"},
           {"name:m type:bitmask\n\t0x1 extra:odd a", "2: 'odd' is none"},
           {"just words", "1: this is no OProfile"}}) {
    EXPECT_THAT(ErrorOf(Load(Folder("x/y", "", masks))), HasSubstr("unit_masks:" + cause));
  }
}

TEST(CatalogTest, IncludesThatMultiplyAreRefused) {
  std::string folder = Folder("x/0", "");
  for (int i = 0; i < 40; ++i) {
    folder = Folder(absl::StrCat("x/", i + 1), absl::StrCat("include:x/", i, "\ninclude:x/", i));
  }
  EXPECT_THAT(ErrorOf(Load(folder)), HasSubstr("256 files"));
}

TEST(LintTest, WarnsOfACatalogueWithoutEvents) {
  for (const char* text : {"", "# To do\n\n"}) {
    EXPECT_EQ(Linted(Folder("x/empty", text, {})), "events:1 W the catalogue has no events\n");
  }
}

TEST(LintTest, ReportsEverythingAtOnce) {
  Folder("x/other", "include:x/y\n");
  EXPECT_THAT(Linted(Folder("x/y",
                            "event:0x1 name:A\nevent:0x1 name:A\nevent:0x2 name:A\nevent:0x3 "
                            "um:gone name:B\ninclude:x/other\nevent:10 name:C")),
              AllOf(HasSubstr("events:2 W 'A' is a duplicate of line 1"),
                    HasSubstr("events:3 W 'A' (0x2) is hidden by"),
                    HasSubstr("events:4 E unknown mask"), HasSubstr("events:1 E include cycle"),
                    HasSubstr("events:6 W the number lacks its 0x, and is read as 0x10"),
                    HasSubstr("unit_masks:1 W the mask 'zero' is unused")));
}

}  // namespace
}  // namespace pmukit::cell::oprofile
