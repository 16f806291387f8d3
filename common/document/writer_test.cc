#include "pmukit/common/document/writer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/document/row_builder.h"

namespace pmukit::internal {
namespace {

std::string RenderText(const Document& document) { return Render(document, ReportFormat::kText); }
std::string RenderJson(const Document& document) { return Render(document, ReportFormat::kJson); }
std::string RenderCsv(const Document& document) { return Render(document, ReportFormat::kCsv); }
std::string DenseJson(const Document& document) {
  return absl::StrReplaceAll(RenderJson(document), {{" ", ""}, {"\n", ""}});
}

Document Example() {
  return {
      .facts = {{"time", "Time", 1.5, "s"}, {"attr.on", "Enabled", true}, {"none", "None", {}}},
      .parts = {Table{
          "rows",
          {{"name", "Name"}, {"count", "Count"}, {"unused", "Unused"}, {"tags", "Tags"}},
          {{"née", 7U, {}, std::vector<std::string>{"a", "b"}}, {"longer", -120, {}, {}}}}},
  };
}

Document OneText(const std::string& text) { return {.facts = {{"k", "K", text}}}; }

TEST(WriterTest, AlignsText) {
  EXPECT_EQ(RenderText(Example()),
            "Time     1.5 s\n"
            "Enabled  yes\n"
            "\n"
            "Name    Count  Tags\n"
            "née         7  a, b\n"
            "longer   -120\n");
}

TEST(WriterTest, WritesTheChosenCsvTable) {
  Document document = Example();
  EXPECT_EQ(RenderCsv(document), "time,attr_on,none\n1.5,true,\n");
  document.csv = "rows";
  EXPECT_EQ(RenderCsv(document), "name,count,unused,tags\nnée,7,,\"a; b\"\nlonger,-120,,\n");
  document.csv = Table{"", {{"own", ""}}, {{1}}};
  EXPECT_EQ(RenderCsv(document), "own\n1\n");
}

TEST(WriterTest, KeepsTypesInJson) {
  EXPECT_EQ(DenseJson(Example()),
            R"({"time":1.5,"attr":{"on":true},"none":null,"rows":[)"
            R"({"name":"née","count":7,"unused":null,"tags":["a","b"]},)"
            R"({"name":"longer","count":-120,"unused":null,"tags":null}],"warnings":[]})");
}

TEST(WriterTest, AnInnerTableIsNestedInJsonAndLedByItsRowElsewhere) {
  RowBuilder runs("runs");
  runs.Next().Add("run", "Run", 1).AddInner("items", "Items", Inner({}));
  runs.Next()
      .Add("run", "Run", 2)
      .AddInner("items", "Items",
                Inner({"", {{"a.b", ""}, {"c", "C"}}, {{true, std::vector<int64_t>{1, 2}}}}));
  const Document document = {.parts = {runs.Take()}, .csv = "runs.items"};
  EXPECT_EQ(
      DenseJson(document),
      R"({"runs":[{"run":1,"items":[]},{"run":2,"items":[{"a":{"b":true},"c":[1,2]}]}],"warnings":[]})");
  EXPECT_EQ(RenderCsv(document), "run,a_b,c\n2,true,\"1; 2\"\n");
  EXPECT_EQ(RenderText(document), "Run  C\n  2  1, 2\n");
}

TEST(WriterTest, OnlyJsonMakesAnInnerTableThatAColumnSumsUp) {
  int made = 0;
  RowBuilder rows("rows");
  rows.Next().Add("items", "Items", "one").Add("n", "", 5).AddInner("items", "", [&] {
    return Table{"", {{"made", ""}}, {{++made}}};
  });
  const Document document = {.parts = {rows.Take()}, .csv = "rows"};
  EXPECT_EQ(RenderText(document), "Items\none\n");
  EXPECT_EQ(RenderCsv(document), "items,n\none,5\n");
  EXPECT_EQ(DenseJson(document), R"({"rows":[{"items":[{"made":1}],"n":5}],"warnings":[]})");
}

TEST(WriterTest, AnEmptyLazyTableKeepsTheColumnsThatItWasShown) {
  RowBuilder rows;
  rows.Next().Add("name", "Name", "blank");
  const Document document = {.csv = rows.TakeLazy(0, [](RowBuilder&, size_t) { FAIL(); })};
  EXPECT_EQ(RenderCsv(document), "name\n");
}

TEST(WriterTest, SectionsAndProseAreForPeople) {
  const std::string word(60, 'w');
  const Document document = {
      .parts = {Section{"First",
                        {Facts{{"n", "N", 1}}, Preformatted{{" as  it is"}, true},
                         Prose(word + " " + word), Prose("Next"), BarPairs{"Unseen"}}},
                Section{"Empty"}, Section{"Last", {Verbatim("a\n\nb\n")}}},
      .warnings = {"careful"}};
  EXPECT_EQ(RenderText(document), "First\nN  1\n as  it is\n\n" + word + "\n  " + word +
                                      "\nNext\n\nEmpty\n\nLast\na\n\nb\n");
  EXPECT_EQ(DenseJson(document), R"({"n":1,"warnings":["careful"]})");
}

TEST(WriterTest, ATerminalShortensNamesButNotCode) {
  const std::string name = "f<" + std::string(70, 'T') + ">";
  Table table = {"", {{"", "Name", Column::Style::kName}}, {{name}}};
  EXPECT_EQ(RenderText({.parts = {table}, .shortens_names = true}), "Name\nf<...>\n");
  table.kind = Table::Kind::kListing;
  EXPECT_EQ(RenderText({.parts = {table}, .shortens_names = true}), "Name\n" + name + "\n");
}

TEST(WriterTest, NoPartOfTextHasRawBytes) {
  const std::string raw = "\xe9\x1b";
  const std::string text = RenderText(
      {{{"", raw, raw, raw}},
       {Section{raw,
                {Prose(raw), Preformatted{{raw}}, Table{"", {{"", raw}}, {{std::vector{raw}}}}}}}});
  EXPECT_EQ(absl::StrReplaceAll(text, {{"\uFFFD\\x1b", "@"}}), "@  @ @\n\n@\n@\n\n@\n\n@\n@\n");
}

TEST(WriterTest, TextFromInputStaysText) {
  EXPECT_EQ(RenderCsv(OneText("=1+1")), "k\n'=1+1\n");
  EXPECT_EQ(RenderCsv(OneText("\t@x")), "k\n\"'\t@x\"\n");
  EXPECT_EQ(RenderCsv(OneText("a,\"b")), "k\n\"a,\"\"b\"\n");
  EXPECT_EQ(RenderText(OneText("a\n\x1b[0m")), "K  a\\x0a\\x1b[0m\n");
  EXPECT_EQ(RenderText(OneText("\xe2\x80\xa8\u2026")), "K  \\u2028\u2026\n");
  EXPECT_EQ(DenseJson(OneText("\xff\"")), "{\"k\":\"\uFFFD\\\"\",\"warnings\":[]}");
}

TEST(WriterTest, WritesJsonAsAnIndependentWriterDoes) {
  using Json = nlohmann::ordered_json;
  std::string bytes = "\\u001B";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  Document document = {
      .facts = {{"a.x", "", bytes}, {"rows", "", 1}, {"", "Text", 2}, {"a.y", "", UINT64_MAX}},
      .parts = {Table{"rows", {{"v", ""}}}, Table{"none", {}}, Table{"bare", {{"", "Text"}}, {{1}}},
                Facts{{"a.z", "", std::vector<std::string>{}}}}};
  Json expected = {{"a", {{"x", bytes}, {"y", UINT64_MAX}, {"z", Json::array()}}},
                   {"rows", Json::array()},
                   {"none", Json::array()},
                   {"bare", Json::array({Json::object()})},
                   {"warnings", Json::array()}};
  for (const double number : {0.0, -0.0, 100.0, -1.0 / 3, 1e-4, 9.5e-5, 999999999999999.0, 1e15,
                              1.5e300, std::numeric_limits<double>::infinity(), std::nan("")}) {
    std::get<Table>(document.parts[0]).rows.push_back({number});
    expected["rows"].push_back({{"v", number}});
  }
  std::string text = expected.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  // That writer leaves this control character as it is.
  text.replace(text.find('\x7f'), 1, "\\u007f");
  EXPECT_EQ(RenderJson(document), text);
}

TEST(WriterTest, NumbersInJsonReadBackExactly) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const double number = std::ldexp(random(), static_cast<int>(random() % 200) - 160);
    const std::string json = RenderJson({.facts = {{"k", "", number}}});
    ASSERT_EQ(nlohmann::json::parse(json)["k"].get<double>(), number) << json;
  }
}

TEST(WriterTest, LazyRowsAreWrittenAsTheyAreMadeUntilTheSinkRefuses) {
  constexpr size_t kRows = 10000;
  size_t last_made = 0;
  const Table table = RowBuilder("rows").TakeLazy(kRows, [&](RowBuilder& rows, size_t i) {
    last_made = i;
    rows.Next()
        .Add("n", "N", i)
        .AddInner("inner", "Inner", Inner({"", {{"name", "Name"}}, {{std::string(50, 'x')}}}));
  });
  const Document document = {.parts = {table}, .csv = "rows.inner"};
  for (const ReportFormat format : {ReportFormat::kText, ReportFormat::kJson, ReportFormat::kCsv}) {
    size_t letters = 0;
    const absl::Status status = Write(document, format, [&](std::string_view piece) {
      EXPECT_LT(piece.size(), 200000);
      letters += std::ranges::count(piece, 'x');
      EXPECT_LE(last_made, letters / 50);
      return absl::OkStatus();
    });
    EXPECT_TRUE(status.ok());
    EXPECT_EQ(letters, 50 * kRows);
    int pieces = 0;
    EXPECT_EQ(Write(document, format,
                    [&](std::string_view) {
                      return ++pieces < 2 ? absl::OkStatus() : absl::CancelledError();
                    }),
              absl::CancelledError());
    EXPECT_EQ(pieces, 2);
    EXPECT_LT(last_made, kRows / 2);
  }
}

}  // namespace
}  // namespace pmukit::internal
