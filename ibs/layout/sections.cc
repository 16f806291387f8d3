#include "pmukit/ibs/layout/sections.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/layout/wording.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::HtmlText;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;

constexpr size_t kWidth = 100;

// Such as "2", or "0-3".
std::string LineRangeOf(const MemberLayout& member) {
  const uint64_t first = member.offset / kCacheLine;
  const uint64_t last = (member.offset + std::max<uint64_t>(member.size, 1) - 1) / kCacheLine;
  return first == last ? absl::StrCat(first) : absl::StrCat(first, "-", last);
}

void AddRow(RowBuilder& rows, const MemberLayout& member, bool has_figures) {
  const auto figure = [&](auto value) { return has_figures ? Cell(value) : Cell(); };
  const bool has_bits = member.bit_size != 0;
  rows.Next()
      .Add("", "Line", LineRangeOf(member))
      .Add("", "Offset", member.offset)
      .Add("", "Size", has_bits ? Cell() : member.size)
      .Add("", "Bits",
           has_bits ? absl::StrCat(member.bit_size, " from ", member.bit_offset) : Cell())
      .Add("", "Loads", figure(member.loads))
      .Add("", "Stores", figure(member.stores))
      .Add("", "Miss latency", figure(member.latency_share), Column::Style::kPercent)
      .Add("", "Writers", figure(member.writers))
      .Add("", "Heat", figure(NameOf(member.heat)))
      .Add("", "Member", member.name)
      .Add("", "Inherited from", member.base)
      .Add("", "Type", member.type);
}

// As in pahole, a hole's odd bits and its whole bytes are told apart.
Table MembersAndHoles(const TypeLayout& type) {
  RowBuilder rows("");
  uint64_t end_bit = 0;
  for (const MemberLayout& member : type.members) {
    AddRow(rows, member, type.samples != 0);
    const uint64_t bits = member.bit_size != 0 ? member.bit_size : 8 * member.size;
    end_bit = std::max(end_bit, (8 * member.offset) + member.bit_offset + bits);
    const std::string name = &member == &type.members.back() ? "(padding)" : "(hole)";
    if (const auto odd = static_cast<uint32_t>(member.hole_bits % 8); odd != 0) {
      AddRow(rows,
             {.name = name,
              .type = "",
              .offset = end_bit / 8,
              .bit_offset = static_cast<uint32_t>(end_bit % 8),
              .bit_size = odd},
             false);
    }
    if (member.hole_bits >= 8) {
      AddRow(rows,
             {.name = name,
              .type = "",
              .offset = RoundUp(end_bit, 8) / 8,
              .size = member.hole_bits / 8},
             false);
    }
  }
  return rows.Take();
}

std::string HeadingOf(const TypeLayout& type) { return absl::StrCat(type.keyword, " ", type.name); }

std::vector<std::string> AdviceOf(const TypeLayout& type) {
  std::vector<std::string> paragraphs;
  for (const LayoutAdvice& advice : type.advice) {
    paragraphs.push_back(absl::StrCat("Advice (", NameOf(advice.kind), "): ", advice.message));
  }
  return paragraphs;
}

Section SectionOf(const TypeLayout& type) {
  const std::string extent = absl::StrCat(
      "bytes in ", Counted(CacheLinesOf(type), "cache line"), ", aligned to ", type.alignment, "; ",
      Counted(HoleBytesOf(type), "byte"), " in holes, and ", PaddingOf(type), " of padding");
  const std::string share = type.latency_share ? absl::StrFormat("with %.1f%% of all miss latency",
                                                                 100 * *type.latency_share)
                                               : "";
  return {HeadingOf(type),
          {.facts = {{"", "Size", type.cost.size, extent},
                     {"", "Samples", type.samples, share},
                     {"", "Of no one member", type.unassigned != 0 ? type.unassigned : Cell()}},
           .tables = {MembersAndHoles(type)}},
          AdviceOf(type)};
}

Section RankingOf(std::span<const TypeLayout> types) {
  if (types.empty()) return {.paragraphs = {"No sample is of a known struct, class or union."}};
  return {.tables = {.tables = {TypeTable(types)}}};
}

// Contention also stalls stores, which have no latency, so it is told at any share.
bool IsWorthTelling(const TypeLayout& type) {
  constexpr double kLeastShare = 0.01;
  const auto saves_lines = [](const LayoutAdvice& one) {
    return one.kind == LayoutAdvice::Kind::kReorder || one.kind == LayoutAdvice::Kind::kSplit;
  };
  return type.advice.front().kind > LayoutAdvice::Kind::kKeep &&
         (type.latency_share.value_or(1) >= kLeastShare ||
          !std::ranges::all_of(type.advice, saves_lines));
}

void AddWrapped(std::string_view paragraph, std::vector<std::string>& lines) {
  lines.emplace_back();
  for (const std::string_view word : absl::StrSplit(paragraph, ' ')) {
    if (!lines.back().empty() && lines.back().size() + word.size() >= kWidth) {
      lines.emplace_back(" ");
    }
    absl::StrAppend(&lines.back(), lines.back().empty() ? "" : " ", word);
  }
}

}  // namespace

std::vector<Section> TypeSections(std::span<const TypeLayout> types) {
  std::vector<Section> sections;
  std::ranges::transform(types, std::back_inserter(sections), SectionOf);
  return sections;
}

std::vector<Section> RankingSections(std::span<const TypeLayout> types) {
  std::vector<Section> sections = {RankingOf(types)};
  for (const TypeLayout& type : types) {
    if (IsWorthTelling(type)) sections.push_back({HeadingOf(type), {}, AdviceOf(type)});
  }
  return sections;
}

std::vector<Section> PageSections(std::span<const TypeLayout> types) {
  std::vector<Section> sections = TypeSections(types);
  sections.insert(sections.begin(), RankingOf(types));
  return sections;
}

std::vector<std::string> LinesOf(std::span<const Section> sections) {
  std::vector<std::string> lines;
  for (const Section& section : sections) {
    if (!lines.empty()) lines.emplace_back();
    if (!section.heading.empty()) lines.push_back(section.heading);
    const std::string tables = RenderText(section.tables);
    if (!tables.empty()) {
      for (const std::string_view line : absl::StrSplit(absl::StripSuffix(tables, "\n"), '\n')) {
        lines.emplace_back(line);
      }
      if (!section.paragraphs.empty()) lines.emplace_back();
    }
    for (const std::string& paragraph : section.paragraphs) AddWrapped(paragraph, lines);
  }
  return lines;
}

std::string HtmlOf(std::span<const Section> sections) {
  const auto text = [](std::string_view bytes) {
    return HtmlText(pmukit::internal::Printable(bytes));
  };
  std::string html;
  for (const Section& section : sections) {
    if (!section.heading.empty()) absl::StrAppend(&html, "<h3>", text(section.heading), "</h3>\n");
    html += RenderHtml(section.tables);
    for (const std::string& one : section.paragraphs) {
      absl::StrAppend(&html, "<p>", text(one), "</p>\n");
    }
  }
  return html;
}

}  // namespace pmukit::ibs::internal
