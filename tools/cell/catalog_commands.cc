// `events`, `show` and `lint`.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/misnomers.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/cell/signal.h"
#include "pmukit/cell/unit_mask.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/cell/catalog_argument.h"
#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/findings.h"
#include "pmukit/tools/cli/search.h"

namespace pmukit::cli {
namespace {

using cell::EventNames;
using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::Table;

const cell::Group* GroupIn(const EventNames& names, const EventNames::Entry& entry) {
  return names.is_cell() ? cell::GroupOf(entry.number) : nullptr;
}

Table EventTable() {
  return {"events",
          {{"number", "Number"},
           {"name", "Name"},
           {"libpfm_name", ""},
           {"island", "Island"},
           {"group", "Group"},
           {"bus_words", ""},
           {"counts", "Counts"},
           {"ps3_group", ""},
           {"minimum", ""},
           {"description", "Description"}}};
}

std::vector<Cell> EventRow(const EventNames& names, const EventNames::Entry& entry) {
  const cell::Group* const group = GroupIn(names, entry);
  const cell::Signal* const signal = names.is_cell() ? cell::FindSignal(entry.number) : nullptr;
  std::vector<int64_t> words;
  for (int word = 0; word < 4 && group != nullptr && !group->on_lane(); ++word) {
    if ((group->words >> word & 1) != 0) words.push_back(word);
  }
  return {entry.number,
          entry.name,
          Cell::UnlessEmpty(entry.other_name),
          group ? NameOf(group->island) : Cell(),
          group ? group->number : Cell(),
          words,
          signal ? NameOf(signal->counts) : Cell(),
          group ? group->ps3_group : Cell(),
          entry.minimum,
          entry.description};
}

Cell OprofileName(const EventNames& names, const EventNames::Entry& entry) {
  const cell::Signal* const signal = names.is_cell() ? cell::FindSignal(entry.number) : nullptr;
  return signal ? Cell::UnlessEmpty(signal->oprofile_name) : Cell();
}

bool HasMatchingName(const EventNames::Entry& entry, const Search& matches) {
  const std::string_view wrong_name = cell::internal::WrongName(entry.number, entry.name);
  return matches(entry.name) || (!entry.other_name.empty() && matches(entry.other_name)) ||
         (!wrong_name.empty() && matches(wrong_name));
}

absl::StatusOr<cell::Island> ParseIsland(std::string_view text) {
  const auto first = static_cast<uint64_t>(cell::Island::kPpu);
  std::vector<std::string> names;
  for (uint64_t number = first; number <= static_cast<uint64_t>(cell::Island::kBei); ++number) {
    if (text == absl::StrCat(number)) return static_cast<cell::Island>(number);
    names.emplace_back(NameOf(static_cast<cell::Island>(number)));
  }
  PMUKIT_ASSIGN_OR_RETURN(const size_t index, internal::FindName("island", text, names));
  return static_cast<cell::Island>(first + index);
}

class EventsCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"REGEX", "Sought in names, numbers and descriptions, in any letter case"},
                  pattern_);
    arguments.Add({"--island", "Only this part of the chip; they are also 2 to 8",
                   "ppu|ppss|spu|mfc|eib|mic|bei"},
                  island_);
    arguments.Add({"--group", "Only this group of signals, such as 21", "N"}, group_);
    catalog_.Declare(arguments);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const Search matches, SearchFor(pattern_));
    PMUKIT_ASSIGN_OR_RETURN(const EventNames names, catalog_.Load(console));
    std::optional<cell::Island> island;
    if (island_) {
      PMUKIT_ASSIGN_OR_RETURN(island, ParseIsland(*island_));
    }
    if ((island || group_) && !names.is_cell()) {
      return absl::InvalidArgumentError("only a catalogue of Cell signals has islands and groups");
    }
    Table events = EventTable();
    events.columns.push_back({"oprofile_name", ""});
    for (const EventNames::Entry& entry : names.entries()) {
      const cell::Group* const group = GroupIn(names, entry);
      if (island && (group == nullptr || group->island != *island)) continue;
      if (group_ && (group == nullptr || group->number != *group_)) continue;
      if (HasMatchingName(entry, matches) || matches(absl::StrCat(entry.number)) ||
          pattern_ == Hex(entry.number) || matches(entry.description)) {
        events.rows.push_back(EventRow(names, entry));
        events.rows.back().push_back(OprofileName(names, entry));
      }
    }
    if (events.rows.empty()) console.Warn({"no event matches"});
    return Document{{}, {std::move(events)}, "events"};
  }

  std::optional<std::string> pattern_;
  std::optional<std::string> island_;
  std::optional<uint64_t> group_;
  CatalogArgument catalog_;
};

class ShowCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"EVENT", "A number, a name, or NAME@GROUP", "", true}, text_);
    catalog_.Declare(arguments);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const EventNames names, catalog_.Load(console));
    PMUKIT_ASSIGN_OR_RETURN(const size_t index, names.Find(*text_));
    console.Warn(cell::internal::MisnomerWarnings(names, *text_));
    const EventNames::Entry& entry = names.entries()[index];
    const std::vector<Cell> row = EventRow(names, entry);
    const std::vector<internal::Column> columns = EventTable().columns;
    constexpr const char* kLabels[] = {"Number",      "Name",       "In libpfm", "Island",
                                       "Group",       "",           "Counts",    "PS3 group",
                                       "Least count", "Description"};
    Document document;
    Table masks = {
        "mask_entries",
        {{"value", "Mask"}, {"name", "Name"}, {"extra", "Extra"}, {"description", "Meaning"}}};
    for (size_t i = 0; i < row.size(); ++i) {
      document.facts.push_back({columns[i].key, kLabels[i], row[i]});
    }
    const cell::Group* const group = GroupIn(names, entry);
    document.facts.push_back(
        {"path", "Path",
         group ? absl::StrCat(group->description, ", on ", cell::internal::DescribeWords(*group))
               : Cell()});
    if (const cell::oprofile::Catalog* const catalog = catalog_.catalog()) {
      AddFromCatalog(*catalog, catalog->events[index], document, masks);
    } else {
      AddBuiltInMask(entry.number, document, masks);
    }
    document.facts.push_back({"oprofile_name", "", OprofileName(names, entry)});
    const std::string_view wrong_name = cell::internal::WrongName(entry.number, entry.name);
    if (!wrong_name.empty()) document.facts.push_back({"", "Mistaken name", wrong_name});
    document.parts.emplace_back(std::move(masks));
    return document;
  }

  static void AddBuiltInMask(uint32_t signal, Document& document, Table& masks) {
    document.facts.push_back(
        {"default_mask", "Default mask", Hex(cell::internal::DefaultMaskOf(signal))});
    for (const auto& [word, bits, meaning] : cell::internal::MaskChoicesOf(signal)) {
      masks.rows.push_back({Hex(bits), word, {}, meaning});
    }
  }

  static void AddFromCatalog(const cell::oprofile::Catalog& catalog,
                             const cell::oprofile::Event& event, Document& document, Table& masks) {
    const std::optional<cell::oprofile::Mask> mask = catalog.MaskOf(event);
    document.facts.insert(
        document.facts.end(),
        {{"place", "Defined at", absl::StrCat(event.place.file, ":", event.place.line)},
         {"counters", "Counters", Cell::UnlessEmpty(event.counters)},
         {"ext", "Extension", Cell::UnlessEmpty(event.ext)},
         {"filter", "CPUID filter", event.filter},
         {"mask_name", "Mask", Cell::UnlessEmpty(event.masks)},
         {"mask_type", "Mask type", mask ? NameOf(mask->type) : Cell()},
         {"default_mask", "Default mask", mask ? Hex(mask->default_value) : Cell()}});
    if (!mask) return;
    for (const auto& [value, name, extra, description] : mask->entries) {
      masks.rows.push_back(
          {Hex(value), Cell::UnlessEmpty(name), Cell::UnlessEmpty(extra), description});
    }
  }

  std::optional<std::string> text_;
  CatalogArgument catalog_;
};

class LintCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInput({"DIR", "One CPU's folder of OProfile files", "", true}, folder_);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const auto catalog, LoadCatalogWithErrors(*folder_, console));
    return FindingsDocument(*folder_, cell::oprofile::internal::FindingsOf(catalog), console);
  }

  std::optional<std::string> folder_;
};

}  // namespace

Verb CellEventsVerb() {
  return {"events", "Search the signals, or an OProfile catalogue of any CPU", "--island ppss miss",
          std::make_shared<EventsCommand>()};
}

Verb CellShowVerb() {
  return {"show", "Explain one event and its mask", "DL1_Miss", std::make_shared<ShowCommand>()};
}

Verb CellLintVerb() {
  return {"lint", "Find faults in an OProfile catalogue", "examples/catalog",
          std::make_shared<LintCommand>()};
}

}  // namespace pmukit::cli
