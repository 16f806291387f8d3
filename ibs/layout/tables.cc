#include "pmukit/ibs/layout/tables.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;
using Texts = std::vector<std::string>;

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
      .Add("cache_line", "", member.offset / kCacheLine)
      .Add("loads", "", member.loads)
      .Add("stores", "", member.stores)
      .Add("latency_share", "", member.latency_share)
      .Add("writers", "", member.writers)
      .Add("heat", "", type.samples != 0 ? NameOf(member.heat) : Cell())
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

}  // namespace

Table TypeTable(std::span<const TypeLayout> types) {
  return TableOf(types, "types", [](RowBuilder& rows, const TypeLayout& type) {
    rows.Next()
        .Add("type", "", type.name)
        .Add("keyword", "", type.keyword)
        .Add("samples", "", type.samples)
        .Add("unassigned", "", type.unassigned)
        .Add("loads", "Loads", type.loads)
        .Add("stores", "Stores", type.stores)
        .Add("latency_share", "Miss latency", type.latency_share, kPercent)
        .Add("size", "Size", type.cost.size)
        .Add("alignment", "", type.alignment)
        .Add("holes", "Holes", HoleBytesOf(type))
        .Add("padding", "", PaddingOf(type))
        .Add("cache_lines", "", CacheLinesOf(type));
    AddLines(rows, type);
    rows.Add("advice", "Advice", KindsOf(type))
        .Add("", "Type", type.name, kName)
        .LinkTo(PageIdOfType(type.name))
        .AddInner("members", "", Inner(MemberTable(type)))
        .AddInner("advice", "", Inner(AdviceTable(type)));
  });
}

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
  return RoundUp(type.cost.size, kCacheLine) / kCacheLine;
}

uint64_t HoleBytesOf(const TypeLayout& type) {
  uint64_t bytes = 0;
  for (const MemberLayout& member : type.members) bytes += member.hole_bits / 8;
  return bytes - PaddingOf(type);
}

uint64_t PaddingOf(const TypeLayout& type) {
  return type.members.empty() ? 0 : type.members.back().hole_bits / 8;
}

}  // namespace pmukit::ibs::internal
