#include "pmukit/common/table/render.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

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
  EXPECT_EQ(RenderText(OneText("\xe2\x80\xa8\u2026")), "K  \\u2028\u2026\n");
  EXPECT_EQ(RenderJson(OneText("\xff\"")), "{\n  \"k\": \"\uFFFD\\\"\"\n}\n");
}

TEST(RenderTest, WritesJsonAsAnIndependentWriterDoes) {
  using Json = nlohmann::ordered_json;
  std::string bytes = "\\u001B";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  Report report = {
      .facts = {{"a.x", "", bytes}, {"rows", "", 1}, {"", "Text", 2}, {"a.y", "", UINT64_MAX}},
      .tables = {{"rows", {{"v", ""}}}, {"none", {}}, {"bare", {{"", "Text"}}, {{1}}}},
      .closing_facts = {{"a.z", "", std::vector<std::string>{}}}};
  Json expected = {{"a", {{"x", bytes}, {"y", UINT64_MAX}, {"z", Json::array()}}},
                   {"rows", Json::array()},
                   {"none", Json::array()},
                   {"bare", Json::array({Json::object()})}};
  for (const double number : {0.0, -0.0, 100.0, -1.0 / 3, 1e-4, 9.5e-5, 999999999999999.0, 1e15,
                              1.5e300, std::numeric_limits<double>::infinity(), std::nan("")}) {
    report.tables[0].rows.push_back({number});
    expected["rows"].push_back({{"v", number}});
  }
  std::string text = expected.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  // That writer leaves this control character as it is.
  text.replace(text.find('\x7f'), 1, "\\u007f");
  EXPECT_EQ(RenderJson(report), text);
}

TEST(RenderTest, NumbersInJsonReadBackExactly) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const double number = std::ldexp(random(), static_cast<int>(random() % 200) - 160);
    const std::string json = RenderJson({.facts = {{"k", "", number}}});
    ASSERT_EQ(nlohmann::json::parse(json)["k"].get<double>(), number) << json;
  }
}

TEST(RenderTest, WritesALongReportInPiecesUntilTheSinkRefuses) {
  const std::vector<Cell> row = {std::string(50, 'x')};
  const Report report = {.tables = {{"rows", {{"name", "Name"}}, std::vector(10000, row)}},
                         .csv_table = 0};
  for (const ReportFormat format : {ReportFormat::kText, ReportFormat::kJson, ReportFormat::kCsv}) {
    size_t letters = 0;
    RenderInPieces(report, format, [&](std::string_view piece) {
      EXPECT_LT(piece.size(), 100000);
      letters += std::ranges::count(piece, 'x');
      return true;
    });
    EXPECT_EQ(letters, 50 * 10000);
    int pieces = 0;
    RenderInPieces(report, format, [&](std::string_view) { return ++pieces < 2; });
    EXPECT_EQ(pieces, 2);
  }
}

}  // namespace
}  // namespace pmukit::internal
