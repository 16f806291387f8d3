#include "pmukit/ibs/layout/sections.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/layout/wording.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Facts;
using pmukit::internal::Part;
using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;

// Such as "2", or "0-3".
std::string LineRangeOf(const MemberLayout& member) {
  const uint64_t first = member.offset / kCacheLine;
  const uint64_t last = (member.offset + std::max<uint64_t>(member.size, 1) - 1) / kCacheLine;
  return first == last ? absl::StrCat(first) : absl::StrCat(first, "-", last);
}

void AddRow(RowBuilder& rows, const MemberLayout& member, bool has_figures, std::string id = "") {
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
      .Add("", "Member", member.name, Column::Style::kName)
      .Add("", "Inherited from", member.base)
      .Add("", "Type", member.type)
      .SetId(std::move(id));
}

// As in pahole, a hole's odd bits and its whole bytes are told apart.
Table MembersAndHoles(const TypeLayout& type) {
  RowBuilder rows;
  uint64_t end_bit = 0;
  for (const MemberLayout& member : type.members) {
    AddRow(rows, member, type.samples != 0, PageIdOfMember(type.name, member.name));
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

Section WithAdvice(const TypeLayout& type, std::vector<Part> parts) {
  for (const LayoutAdvice& advice : type.advice) {
    parts.emplace_back(Prose(absl::StrCat("Advice (", NameOf(advice.kind), "): ", advice.message)));
  }
  return {absl::StrCat(type.keyword, " ", type.name), std::move(parts), PageIdOfType(type.name)};
}

Section SectionOf(const TypeLayout& type) {
  const std::string extent = absl::StrCat(
      "bytes in ", Counted(CacheLinesOf(type), "cache line"), ", aligned to ", type.alignment, "; ",
      Counted(HoleBytesOf(type), "byte"), " in holes, and ", PaddingOf(type), " of padding");
  const std::string share = type.latency_share ? absl::StrFormat("with %.1f%% of all miss latency",
                                                                 100 * *type.latency_share)
                                               : "";
  return WithAdvice(
      type, {Facts{{"", "Size", type.cost.size, extent},
                   {"", "Samples", type.samples, share},
                   {"", "Of no one member", type.unassigned != 0 ? type.unassigned : Cell()}},
             MembersAndHoles(type)});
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

}  // namespace

void AddRanking(std::span<const TypeLayout> types, std::vector<Part>& parts) {
  if (types.empty()) parts.emplace_back(Prose("No sample is of a known struct, class or union."));
  parts.emplace_back(TypeTable(types));
}

void AddTypes(std::span<const TypeLayout> types, std::vector<Part>& parts) {
  for (const TypeLayout& type : types) parts.emplace_back(SectionOf(type));
}

void AddChanges(std::span<const TypeLayout> types, std::vector<Part>& parts) {
  for (const TypeLayout& type : types) {
    if (IsWorthTelling(type)) parts.emplace_back(WithAdvice(type, {}));
  }
}

}  // namespace pmukit::ibs::internal
