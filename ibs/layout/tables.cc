#include "pmukit/ibs/layout/tables.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/document/code_in_prose.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/layout/line_map.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/wording.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Facts;
using pmukit::internal::Part;
using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;
using Texts = std::vector<std::string>;

std::string_view NameOf(Heat heat) {
  constexpr std::string_view kNames[] = {"cold", "warm", "hot"};
  return kNames[static_cast<size_t>(heat)];
}

std::string_view NameOf(LayoutAdvice::Kind kind) {
  constexpr std::string_view kNames[] = {"none",  "keep",  "reorder", "pad",
                                         "split", "align", "shard"};
  return kNames[static_cast<size_t>(kind)];
}

uint64_t CacheLinesOf(const TypeLayout& type) {
  return RoundUp(type.cost.size, kLineBytes) / kLineBytes;
}

uint64_t PaddingOf(const TypeLayout& type) {
  return type.members.empty() ? 0 : type.members.back().hole_bits / 8;
}

uint64_t HoleBytesOf(const TypeLayout& type) {
  uint64_t bytes = 0;
  for (const MemberLayout& member : type.members) bytes += member.hole_bits / 8;
  return bytes - PaddingOf(type);
}

// A table without rows learns its columns from this.
TypeLayout Blank() { return {.name = "", .keyword = "", .members = {{"", ""}}}; }

Table TableOf(std::span<const TypeLayout> types, const char* key, auto add_rows) {
  RowBuilder rows(key);
  for (const TypeLayout& type : types) add_rows(rows, type);
  if (!types.empty()) return rows.Take();
  add_rows(rows, Blank());
  return rows.TakeColumns();
}

Texts KindsOf(const TypeLayout& type) {
  Texts kinds;
  for (const LayoutAdvice& advice : type.advice) kinds.emplace_back(NameOf(advice.kind));
  return kinds;
}

// Once all the advice is followed.
std::optional<LayoutCost> LastCostOf(const TypeLayout& type) {
  std::optional<LayoutCost> cost;
  for (const LayoutAdvice& advice : type.advice) cost = advice.after ? advice.after : cost;
  return cost;
}

void AddCostAfter(RowBuilder& rows, const std::optional<LayoutCost>& after) {
  rows.Add("size_after", "", after ? after->size : Cell())
      .Add("hot_lines_after", "", after ? after->hot_lines : Cell())
      .Add("lines_per_visit_after", "After advice", after ? after->lines_per_visit : Cell(),
           kTenths);
}

void AddLines(RowBuilder& rows, const TypeLayout& type) {
  const bool is_used = type.samples != 0;
  rows.Add("hot_lines", "", is_used ? type.cost.hot_lines : Cell())
      .Add("lines_per_visit", "Lines per visit", is_used ? type.cost.lines_per_visit : Cell(),
           kTenths);
  AddCostAfter(rows, LastCostOf(type));
}

// What the advice says of one member.
struct Fate {
  Texts kinds;
  std::optional<uint64_t> offset;
};

std::vector<Fate> FatesOf(const TypeLayout& type) {
  std::vector<Fate> fates(type.members.size());
  for (const LayoutAdvice& advice : type.advice) {
    for (const size_t member : advice.members) {
      fates[member].kinds.emplace_back(NameOf(advice.kind));
      if (advice.kind == LayoutAdvice::Kind::kSplit) fates[member].offset = std::nullopt;
    }
    for (const auto& [member, offset] : advice.order) fates[member].offset = offset;
  }
  return fates;
}

// A clock has no latencies, so its shares are of the waiting.
const char* ShareKey(const TypeLayout& type) {
  return type.is_by_clock ? "wait_share" : "latency_share";
}
const char* ShareHeading(const TypeLayout& type) {
  return type.is_by_clock ? "Waiting" : "Miss latency";
}

// Nor can it show that a member is not used.
Cell HeatOf(const TypeLayout& type, const MemberLayout& member) {
  const bool is_unknown =
      member.heat == Heat::kUnknown || (type.is_by_clock && member.heat == Heat::kCold);
  return is_unknown ? Cell() : Cell(NameOf(member.heat));
}

void AddMember(RowBuilder& rows, const TypeLayout& type, size_t number, const Fate& fate) {
  const MemberLayout& member = type.members[number];
  const bool has_bits = member.bit_size != 0;
  const bool is_last = number + 1 == type.members.size();
  rows.Add("member", "", member.name)
      .Add("member_type", "", Cell::UnlessEmpty(member.type))
      .Add("base", "", Cell::UnlessEmpty(member.base))
      .Add("offset", "", member.offset)
      .Add("size", "", member.size)
      .Add("bit_offset", "", has_bits ? member.bit_offset : Cell())
      .Add("bit_size", "", has_bits ? member.bit_size : Cell())
      .Add("hole", "", is_last ? 0 : member.hole_bits / 8)
      .Add("cache_line", "", member.offset / kLineBytes)
      .Add("loads", "", member.loads)
      .Add("stores", "", member.stores)
      .Add(ShareKey(type), "", member.latency_share)
      .Add("writers", "", member.writers)
      .Add("heat", "", type.samples != 0 ? HeatOf(type, member) : Cell())
      .Add("advice", "", fate.kinds)
      .Add("offset_after", "", fate.offset);
}

void AddAdvice(RowBuilder& rows, const TypeLayout& type, const LayoutAdvice& advice) {
  Texts members;
  Texts order;
  std::vector<int64_t> offsets;
  for (const size_t member : advice.members) members.push_back(type.members[member].name);
  for (const auto& [member, offset] : advice.order) {
    order.push_back(type.members[member].name);
    offsets.push_back(static_cast<int64_t>(offset));
  }
  rows.Add("kind", "", NameOf(advice.kind))
      .Add("message", "", advice.message)
      .Add("members", "", members)
      .Add("order", "", order)
      .Add("offsets", "", offsets);
  AddCostAfter(rows, advice.after);
}

Table MemberTable(const TypeLayout& type) {
  const std::vector<Fate> fates = FatesOf(type);
  RowBuilder rows;
  for (size_t i = 0; i < fates.size(); ++i) AddMember(rows.Next(), type, i, fates[i]);
  return rows.Take();
}

Table AdviceTable(const TypeLayout& type) {
  RowBuilder rows;
  for (const LayoutAdvice& advice : type.advice) AddAdvice(rows.Next(), type, advice);
  return rows.Take();
}

// One row for each type, with its members and advice inside. It is also the ranking for people.
Table TypeTable(std::span<const TypeLayout> types) {
  return TableOf(types, "types", [](RowBuilder& rows, const TypeLayout& type) {
    rows.Next()
        .Add("type", "", type.name)
        .Add("keyword", "", type.keyword)
        .Add("samples", "", type.samples)
        .Add("unassigned", "", type.unassigned)
        .Add("loads", "Loads", type.loads)
        .Add("stores", "Stores", type.stores)
        .Add(ShareKey(type), ShareHeading(type), type.latency_share, kPercent)
        .Add("size", "Size", type.cost.size)
        .Add("alignment", "", type.alignment)
        .Add("holes", "Holes", HoleBytesOf(type))
        .Add("padding", "", PaddingOf(type))
        .Add("cache_lines", "", CacheLinesOf(type));
    AddLines(rows, type);
    rows.Add("advice", "Advice", KindsOf(type))
        .Add("", "Type", type.name, kName)
        .LinkTo(PageIdOfType(type.fingerprint))
        .AddInner("members", "", Inner(MemberTable(type)))
        .AddInner("advice", "", Inner(AdviceTable(type)));
  });
}

// Such as "2", or "0-3".
std::string LineRangeOf(const MemberLayout& member) {
  const uint64_t first = member.offset / kLineBytes;
  const uint64_t last = (member.offset + std::max<uint64_t>(member.size, 1) - 1) / kLineBytes;
  return first == last ? absl::StrCat(first) : absl::StrCat(first, "-", last);
}

void AddRow(RowBuilder& rows, const TypeLayout& type, const MemberLayout& member, bool has_figures,
            std::string id = "") {
  const auto figure = [&](const auto& value) { return has_figures ? Cell(value) : Cell(); };
  const bool has_bits = member.bit_size != 0;
  rows.Next()
      .Add("", "Line", LineRangeOf(member))
      .Add("", "Offset", member.offset)
      .Add("", "Size", has_bits ? Cell() : member.size)
      .Add("", "Bits",
           has_bits ? absl::StrCat(member.bit_size, " from ", member.bit_offset) : Cell())
      .Add("", "Loads", figure(member.loads))
      .Add("", "Stores", figure(member.stores))
      .Add("", ShareHeading(type), figure(member.latency_share), kPercent)
      .Add("", "Writers", figure(member.writers))
      .Add("", "Heat", figure(HeatOf(type, member)))
      .Add("", "Member", member.name, kName)
      .Add("", "Inherited from", member.base)
      .Add("", "Type", member.type)
      .SetId(std::move(id));
}

// As in pahole, a hole's odd bits and its whole bytes are told apart.
Table MembersAndHoles(const TypeLayout& type) {
  RowBuilder rows;
  uint64_t end_bit = 0;
  for (const MemberLayout& member : type.members) {
    AddRow(rows, type, member, type.samples != 0, PageIdOfMember(type.fingerprint, member.name));
    const uint64_t bits = member.bit_size != 0 ? member.bit_size : 8 * member.size;
    end_bit = std::max(end_bit, (8 * member.offset) + member.bit_offset + bits);
    const std::string name = &member == &type.members.back() ? "(padding)" : "(hole)";
    if (const auto odd = static_cast<uint32_t>(member.hole_bits % 8); odd != 0) {
      AddRow(rows, type,
             {.name = name,
              .type = "",
              .offset = end_bit / 8,
              .bit_offset = static_cast<uint32_t>(end_bit % 8),
              .bit_size = odd},
             false);
    }
    if (member.hole_bits >= 8) {
      AddRow(rows, type,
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
    parts.emplace_back(
        pmukit::internal::ProseOf({{absl::StrCat("Advice (", NameOf(advice.kind), "):"),
                                    pmukit::internal::Phrase::Style::kStrong}},
                                  " " + advice.message));
  }
  return {absl::StrCat(type.keyword, " ", type.name), std::move(parts),
          PageIdOfType(type.fingerprint)};
}

Section SectionOf(const TypeLayout& type) {
  const std::string extent = absl::StrCat(
      "bytes in ", Counted(CacheLinesOf(type), "cache line"), ", aligned to ", type.alignment, "; ",
      Counted(HoleBytesOf(type), "byte"), " in holes, and ", PaddingOf(type), " of padding");
  const std::string share =
      type.latency_share ? absl::StrFormat("with %.1f%% of all %s", 100 * *type.latency_share,
                                           type.is_by_clock ? "waiting for memory" : "miss latency")
                         : "";
  Section section = WithAdvice(
      type, {Facts{{"", "Size", type.cost.size, extent},
                   {"", "Samples", type.samples, share},
                   {"", "Of no one member", type.unassigned != 0 ? type.unassigned : Cell()}},
             LineMapOf(type), MembersAndHoles(type)});
  section.layout = Section::Layout::kOpen;
  section.aside = absl::StrCat(Counted(type.cost.size, "byte"), share.empty() ? "" : ", ", share);
  return section;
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

Table FlatTable(std::span<const TypeLayout> types) {
  const bool has_members =
      std::ranges::any_of(types, [](const auto& one) { return !one.members.empty(); });
  return TableOf(
      has_members ? types : types.first(0), "members",
      [](RowBuilder& rows, const TypeLayout& type) {
        const std::vector<Fate> fates = FatesOf(type);
        for (size_t i = 0; i < fates.size(); ++i) {
          AddMember(rows.Next().Add("type", "", type.name), type, i, fates[i]);
          rows.Add("type_size", "", type.cost.size).Add("type_advice", "", KindsOf(type));
          AddLines(rows, type);
        }
      });
}

void AddRanking(std::span<const TypeLayout> types, std::vector<Part>& parts) {
  if (types.empty()) parts.emplace_back(Prose("No sample is of a known struct, class or union."));
  parts.emplace_back(TypeTable(types));
}

void AddCut(size_t shown, size_t all, std::vector<Part>& parts) {
  if (shown >= all) return;
  parts.emplace_back(
      Prose(absl::StrCat("These are the ", shown, " of ", all,
                         " types that were waited for most; ibs layout --top 0 ranks all.")));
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
