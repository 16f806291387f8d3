#include "pmukit/common/table/render.h"

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

Report Example() {
  return {
      .facts = {{"time", "Time", 1.5, "s"}, {"attr.on", "Enabled", true}, {"none", "None", {}}},
      .tables = {{"rows",
                  {{"name", "Name"}, {"count", "Count"}, {"unused", "Unused"}, {"tags", "Tags"}},
                  {{"née", 7U, {}, std::vector<std::string>{"a", "b"}}, {"longer", -120, {}, {}}}}},
  };
}

Report OneText(const std::string& text) { return {.facts = {{"k", "K", text}}}; }

TEST(RenderTest, AlignsText) {
  EXPECT_EQ(RenderText(Example()),
            "Time     1.5 s\n"
            "Enabled  yes\n"
            "\n"
            "Name    Count  Tags\n"
            "née         7  a, b\n"
            "longer   -120\n");
}

TEST(RenderTest, WritesTheChosenCsvTable) {
  Report report = Example();
  EXPECT_EQ(RenderCsv(report), "time,attr_on,none\n1.5,true,\n");
  report.csv_table = 0;
  EXPECT_EQ(RenderCsv(report), "name,count,unused,tags\nnée,7,,\"a; b\"\nlonger,-120,,\n");
}

TEST(RenderTest, KeepsTypesInJson) {
  EXPECT_EQ(absl::StrReplaceAll(RenderJson(Example()), {{" ", ""}, {"\n", ""}}),
            R"({"time":1.5,"attr":{"on":true},"none":null,"rows":[)"
            R"({"name":"née","count":7,"unused":null,"tags":["a","b"]},)"
            R"({"name":"longer","count":-120,"unused":null,"tags":null}]})");
}

TEST(RenderTest, NestsTablesInJson) {
  const Report report = {.tables = {{"runs", {{"run", "Run"}}, {{1U}, {2U}}},
                                    {"items",
                                     {{"run", "Run"}, {"a.b", ""}, {"c", "C"}},
                                     {{2U, true, std::vector<int64_t>{1, 2}}},
                                     true}},
                         .csv_table = 1};
  EXPECT_EQ(absl::StrReplaceAll(RenderJson(report), {{" ", ""}, {"\n", ""}}),
            R"({"runs":[{"run":1,"items":[]},{"run":2,"items":[{"a":{"b":true},"c":[1,2]}]}]})");
  EXPECT_EQ(RenderCsv(report), "run,a_b,c\n2,true,\"1; 2\"\n");
  EXPECT_EQ(RenderText(report), "Run  C\n  2  1, 2\n");
}

TEST(RenderTest, TextFromInputStaysText) {
  EXPECT_EQ(RenderCsv(OneText("=1+1")), "k\n'=1+1\n");
  EXPECT_EQ(RenderCsv(OneText("\t@x")), "k\n\"'\t@x\"\n");
  EXPECT_EQ(RenderCsv(OneText("a,\"b")), "k\n\"a,\"\"b\"\n");
  EXPECT_EQ(RenderText(OneText("a\n\x1b[0m")), "K  a\\x0a\\x1b[0m\n");
  EXPECT_EQ(RenderJson(OneText("\xff\"")), "{\n  \"k\": \"\uFFFD\\\"\"\n}\n");
}

}  // namespace
}  // namespace pmukit::internal
