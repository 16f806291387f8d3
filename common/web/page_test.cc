#include "pmukit/common/web/page.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/document/row_builder.h"

namespace pmukit::internal {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr Plot::Frame kFrame = {
    .left = 50, .top = 10, .width = 400, .height = 100, .whole_width = 500};

TEST(PageTest, NoTextOfAnyPartIsMarkupOrRawBytes) {
  const std::string raw = "</script><img \"\xe9\x1b";
  const Plot plot = {
      .title = raw,
      .id = raw,
      .frame = kFrame,
      .left_ticks = {{0, raw}},
      .boxes = {{.left = 0, .right = 1, .colour = Colour::kBlue, .tip = raw, .label = raw}},
      .lines = {{.name = raw, .colour = Colour::kBlue, .is_filled = true}},
      .keys = {{Colour::kBlue, raw}}};
  const std::string page = RenderPage(
      {.facts = {{"", raw, raw, raw}},
       .parts =
           {Section{raw, {Paragraph{{{raw, Phrase::Style::kCode, raw}}}, Preformatted{{raw}}}, raw},
            Table{"", {{"", raw}}, {{raw}}}, plot, BarPairs{raw, {{raw, 0, 1}}},
            Widget{.name = "w", .html = "", .css = "", .script = "", .facts = {{"k", "", raw}}}},
       .warnings = {raw},
       .title = raw});
  for (const char* unsafe : {"<img", "\xe9", "\x1b"}) EXPECT_THAT(page, Not(HasSubstr(unsafe)));
  EXPECT_THAT(page, AllOf(HasSubstr("<title>&lt;/script&gt;&lt;img &quot;\uFFFD\\x1b</title>"),
                          HasSubstr("aria-label=\"&lt;/script&gt;&lt;img &quot;"),
                          HasSubstr(R"({"k":"\u003c/script>\u003cimg \")")));
}

TEST(PageTest, ALinkLeadsToItsIdOrToTheWholeOrNowhere) {
  RowBuilder links;
  links.Next().Add("", "Same", "member").LinkTo(MakeId({"T", "a"})).Add("", "Same", "plain");
  links.Next().Add("", "Same", "whole").LinkTo(MakeId({"T", "b"})).Add("", "Same", "");
  links.Next().Add("", "Same", "lost").LinkTo(MakeId({"U", "a"})).Add("", "Same", "");
  RowBuilder members;
  members.Next().Add("", "Member", "a").SetId(MakeId({"T", "a"}));
  const Widget widget = {.name = "w", .html = "", .css = "", .script = "", .links = {"T", "U"}};
  EXPECT_THAT(
      RenderPage({.parts = {links.Take(), widget, Section{"Type", {members.Take()}, "T"},
                            Section{"Twin", {}, "T"}}}),
      AllOf(HasSubstr("<td><a href=#_1>member</a><td>plain"), HasSubstr("<a href=#T>whole</a>"),
            HasSubstr("<td>lost"), HasSubstr("<tr id=_1><td>a"), HasSubstr("<h2 id=T>Type</h2>"),
            HasSubstr("<h2>Twin</h2>"), HasSubstr(R"({"links":["T",""]})")));
}

TEST(PageTest, ASectionCanShowItsTextForm) {
  const Table table = {"", {{"", "N"}}, {{10}}};
  const Section inner = {.heading = "<b>", .parts = {table}};
  EXPECT_THAT(RenderPage({.parts = {Section{"Plain", {inner}}}}),
              AllOf(HasSubstr("<h3>&lt;b&gt;</h3>"), HasSubstr("<td class=number>10")));
  EXPECT_THAT(
      RenderPage({.parts = {Section{.parts = {inner}, .layout = Section::Layout::kAsText}}}),
      HasSubstr("<pre>&lt;b&gt;\n N\n10\n</pre>"));
}

TEST(PageTest, APlotPutsItsSharesInItsFrame) {
  const Tick tick = TimeAxis(16'000).ticks[1];  // 5 of 16 ms.
  const Plot plot = {
      .title = "",
      .frame = kFrame,
      .left_ticks = {tick},
      .bottom_ticks = {tick},
      .boxes = {{.left = 0.5, .right = 1, .top = 0.25, .colour = Colour::kRed}},
      .lines = {{.name = "a",
                 .colour = Colour::kBlue,
                 .is_filled = false,
                 .steps = {{.start = 0, .end = 0.25, .mean = 0.5, .peak = 0.5, .is_joined = false},
                           {.start = 0.25, .end = 0.5, .mean = 0, .peak = 1, .is_joined = true}}}}};
  EXPECT_THAT(RenderPage({.parts = {plot}}),
              AllOf(HasSubstr("M175.0 110v5"), HasSubstr("M50 78.8h400"),
                    HasSubstr(R"(x="250.0" y="85.0" width="200.0" height="25.0")"),
                    HasSubstr(R"("mean colour-0 a" d="M50.0 60.0H150.0V110.0H250.0")"),
                    HasSubstr(R"("peak colour-0 a" d="M50.0 60.0H150.0V10.0H250.0")")));
}

}  // namespace
}  // namespace pmukit::internal
