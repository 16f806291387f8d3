#include "pmukit/ibs/report/sharing_tables.h"

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/key_table.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Hex;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;

Cell CellOf(const std::string* name) { return name != nullptr ? Cell(*name) : Cell(); }

// Such as "Stats.reads". It is empty if neither type nor variable is known.
std::string LabelOf(const DataNames& names) {
  // A variable of a library's type, such as an atomic, is better known by its own name.
  const bool is_own_member = names.member != nullptr && !names.member->starts_with('_');
  if (names.variable != nullptr && !is_own_member) return *names.variable;
  if (names.array != nullptr && !is_own_member) return *names.array;
  if (names.type == nullptr) return "";
  return names.member != nullptr ? absl::StrCat(*names.type, ".", *names.member) : *names.type;
}

// All the names of one access, whose `site` may be null. Text has its label, or why there is none.
void AddDataOfAccess(RowBuilder& rows, const DataSite* site) {
  const DataNames names = NamesOf(site);
  const AttributionWords why = site != nullptr ? WordsFor(site->attribution) : AttributionWords();
  std::string label = LabelOf(names);
  if (names.array != nullptr) label = InArray(label, *names.array);
  if (label.empty() && site != nullptr) label = absl::StrCat("(", why.text, ")");
  rows.Add("", "Data", std::move(label), pmukit::internal::Column::Style::kName)
      .Add("type", "", CellOf(names.type))
      .Add("member", "", CellOf(names.member))
      .Add("variable", "", CellOf(names.variable))
      .Add("mapping", "", CellOf(names.mapping))
      .Add("attribution", "", site != nullptr ? Cell(why.key) : Cell());
}

constexpr size_t kShown = 6;  // Of a line's accesses, to people.

std::vector<LineAccess> Busiest(std::vector<LineAccess> accesses) {
  std::ranges::stable_sort(accesses, {},
                           [](const LineAccess& one) { return ~(one.hits_modified + one.stores); });
  accesses.resize(std::min(accesses.size(), kShown));
  std::ranges::stable_sort(accesses, {}, &LineAccess::offset);
  return accesses;
}

// By offset, each once.
std::vector<std::string> MembersOf(const ContendedLine& line) {
  std::vector<std::string> labels;
  std::set<std::string> seen = {""};
  for (const LineAccess& access : line.accesses) {
    std::string label = LabelOf(access.data());
    if (seen.insert(label).second) labels.push_back(std::move(label));
  }
  return labels;
}

// What IBS counts as HITMs, a clock counts as waits. Text has either, and CSV the waits last.
void AddHits(RowBuilder& rows, uint64_t count, bool by_clock) {
  rows.Add("hitm", "HITM", by_clock ? Cell() : count).Add("", "Waits", by_clock ? count : Cell());
}

Table AccessTable(const std::vector<LineAccess>& accesses, bool by_clock) {
  RowBuilder rows;
  for (const LineAccess& access : accesses) {
    rows.Next()
        .Add("offset", "Offset", access.offset)
        .Add("bytes", "Bytes", access.bytes != 0 ? access.bytes : Cell())
        .Add("loads", "Loads", access.loads)
        .Add("stores", "Stores", access.stores);
    AddHits(rows, access.hits_modified, by_clock);
    rows.Add("tid", "TID", access.thread->tid).Add("thread", "Thread", *access.thread->name);
    AddDataOfAccess(rows, access.data_site);
    const NamedSite site = {*access.site, 0};
    AddKeyColumns({&site}, Key::kAddress, rows);
    rows.Add("array", "", CellOf(access.data().array));
    if (by_clock) rows.Add("waits", "", access.hits_modified);
  }
  return rows.Take();
}

void AddLine(RowBuilder& rows, size_t number, const ContendedLine& line, bool every_access,
             bool by_clock) {
  constexpr std::string_view kVerdicts[] = {"unknown", "false_sharing", "true_sharing"};
  std::set<int64_t> threads;
  std::set<int64_t> offsets;
  for (const LineAccess& access : line.accesses) {
    threads.insert(access.thread->tid);
    offsets.insert(access.offset);
  }
  rows.Next()
      .Add("number", "Cache line", number)
      .Add("data_address", "Data address", Hex(line.address))
      .Add("pid", "PID", line.pid);
  AddHits(rows, line.hits_modified, by_clock);
  rows.Add("sharing", "Sharing", kVerdicts[static_cast<size_t>(line.sharing)])
      .Add("threads", "Threads", threads.size())
      .Add("offsets", "Offsets", std::vector(offsets.begin(), offsets.end()))
      .Add("evidence", "Evidence", line.has_weak_evidence ? "weak" : "strong")
      .Add("members", "Members", MembersOf(line))
      .Add("", "Accesses shown",
           line.accesses.size() > kShown
               ? absl::StrCat("the busiest ", kShown, " of ", line.accesses.size())
               : Cell())
      .AddInner("accesses", "Accesses", [&line, every_access, by_clock] {
        return AccessTable(every_access ? line.accesses : Busiest(line.accesses), by_clock);
      });
  if (by_clock) rows.Add("waits", "", line.hits_modified);
}

}  // namespace

Table SharingTable(std::shared_ptr<const RankedLines> lines, size_t top, bool every_access,
                   bool by_clock) {
  RowBuilder blank("cache_lines");
  AddLine(blank, 0, {}, every_access, by_clock);
  Table table = blank.TakeColumns();
  table.lazy_rows = [lines = std::move(lines), top, every_access,
                     by_clock](pmukit::internal::RowSink sink) {
    size_t number = 0;
    RowBuilder rows;
    bool is_wanted = true;
    lines->ForEach([&](const ContendedLine& line) {
      if (number == top) return false;
      AddLine(rows, ++number, line, every_access, by_clock);
      is_wanted = rows.GiveRows(sink);
      return is_wanted;
    });
    return is_wanted;
  };
  return table;
}

}  // namespace pmukit::ibs::internal
