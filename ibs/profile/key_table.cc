#include "pmukit/ibs/profile/key_table.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Hex;
using pmukit::internal::RowBuilder;

constexpr auto kName = pmukit::internal::Column::Style::kName;

KeyId Number(std::optional<uint32_t> number) { return {number ? *number : kUnknownId, 0}; }
Cell CellOf(const std::string* text) { return text != nullptr ? Cell(*text) : Cell(); }
std::string_view TextOf(const std::string* text) {
  return text != nullptr ? std::string_view(*text) : "";
}

std::string LastPartOf(const std::string* path) {
  return path != nullptr ? path->substr(path->rfind('/') + 1) : "";
}

uint64_t FunctionId(const Subject& one) {
  return uint64_t{IdOf(one.site->function->name)} << 32 | IdOf(one.site->function->binary);
}

KeyOrder CodeOrder(const Site& site, uint64_t first, const std::string* line, uint64_t last) {
  const std::string_view binary = *site.function->binary;
  return {first, *site.function->name, line != nullptr ? TextOf(line) : binary, binary, last};
}

// Types of one name are told apart by their layouts.
KeyId TypeId(const DataSite& data, bool by_member) {
  return {data.type != nullptr ? data.type->fingerprint : static_cast<uint64_t>(data.attribution),
          by_member ? uint64_t{IdOf(data.member)} << 32 | IdOf(data.array) : 0};
}

KeyOrder TypeOrder(const DataSite& data, bool by_member) {
  return {static_cast<uint64_t>(data.attribution), TextOf(data.type_name),
          by_member ? TextOf(data.member) : "", by_member ? TextOf(data.array) : "",
          data.type != nullptr ? data.type->size : 0};
}

void AddName(std::string_view key, std::string_view heading, const std::string* name,
             RowBuilder& rows, std::string_view array = "") {
  const std::string text = InArray(TextOf(name), array);
  rows.Add(key, "", CellOf(name)).Add("", heading, !text.empty() ? text : "(none known)", kName);
}

void AddType(const Subject& one, KeySet keys, RowBuilder& rows) {
  const DataSite& data = *one.data_site;
  const AttributionWords why = WordsFor(data.attribution);
  rows.Add("type", "", CellOf(data.type_name));
  if (keys.Has(Key::kMember)) {
    const std::string_view array = keys.Has(Key::kArray) ? "" : TextOf(data.array);
    rows.Add("member", "", CellOf(data.member))
        .Add("", "Member", Cell::UnlessEmpty(InArray(TextOf(data.member), array)), kName)
        .LinkTo(data.type != nullptr ? PageIdOfMember(data.type->fingerprint, TextOf(data.member))
                                     : "");
  }
  rows.Add("", "Type",
           data.type_name != nullptr ? *data.type_name : absl::StrCat("(", why.text, ")"), kName)
      .LinkTo(data.type != nullptr ? PageIdOfType(data.type->fingerprint) : "")
      .Add("attribution", "", why.key);
}

void AddAllocation(const Subject& one, KeySet /*keys*/, RowBuilder& rows) {
  const Allocation* const allocation = one.data_site->allocation;
  const auto cell = [&](uint64_t Allocation::* number) {
    return allocation != nullptr ? Cell(allocation->*number) : Cell();
  };
  AddName("allocation", "Allocation", one.data_site->allocation_line(), rows);
  rows.Add("objects", "Objects", cell(&Allocation::objects))
      .Add("allocated_bytes", "Bytes", cell(&Allocation::bytes))
      .Add("smallest_bytes", "", cell(&Allocation::smallest))
      .Add("largest_bytes", "Largest", cell(&Allocation::largest));
}

constexpr KeyRow kRows[] = {
    {.key = Key::kType,
     .name = "type",
     .stages = Stage::kData,
     .id = [](const Subject& one) { return TypeId(*one.data_site, false); },
     .order = [](const Subject& one) { return TypeOrder(*one.data_site, false); },
     .add_columns = AddType,
     .lasting = [](const Subject& one) { return std::string(TextOf(one.data_site->type_name)); }},
    {.key = Key::kMember,
     .name = "member",
     .stages = Stage::kData,
     .within = Key::kType,
     .id = [](const Subject& one) { return TypeId(*one.data_site, true); },
     .order = [](const Subject& one) { return TypeOrder(*one.data_site, true); },
     .add_columns = [](const Subject&, KeySet, RowBuilder&) {},  // It lies among those of its type.
     .lasting = [](const Subject& one) { return std::string(TextOf(one.data_site->member)); }},
    {.key = Key::kVariable,
     .name = "variable",
     .stages = Stage::kData,
     .id =
         [](const Subject& one) {
           return KeyId(uint64_t{IdOf(one.data_site->variable)} << 32 | IdOf(one.data_site->array),
                        IdOf(one.data_site->mapping));
         },
     .order =
         [](const Subject& one) {
           return KeyOrder(0, TextOf(one.data_site->variable), TextOf(one.data_site->mapping),
                           TextOf(one.data_site->array), 0);
         },
     .add_columns =
         [](const Subject& one, KeySet keys, RowBuilder& rows) {
           AddName("variable", "Variable", one.data_site->variable, rows,
                   keys.Meets({Key::kArray, Key::kMember}) ? "" : TextOf(one.data_site->array));
           if (!keys.Has(Key::kMapping))
             AddName("mapping", "Mapping", one.data_site->mapping, rows);
         },
     .lasting = [](const Subject& one) { return std::string(TextOf(one.data_site->variable)); }},
    {.key = Key::kMapping,
     .name = "mapping",
     .stages = Stage::kData,
     .id = [](const Subject& one) { return KeyId(IdOf(one.data_site->mapping), 0); },
     .order =
         [](const Subject& one) { return KeyOrder(0, TextOf(one.data_site->mapping), "", "", 0); },
     .add_columns =
         [](const Subject& one, KeySet, RowBuilder& rows) {
           AddName("mapping", "Mapping", one.data_site->mapping, rows);
         },
     .lasting = [](const Subject& one) { return LastPartOf(one.data_site->mapping); }},
    {.key = Key::kAddress,
     .name = "address",
     .stages = Stage::kCode,
     .within = Key::kSymbol,
     .id =
         [](const Subject& one) {
           return KeyId(uint64_t{IdOf(one.site->function->name)} << 32 | one.site->module,
                        one.site->offset);
         },
     .order =
         [](const Subject& one) {
           return CodeOrder(*one.site, one.site->address, nullptr,
                            one.site->offset + one.site->module);
         },
     .add_columns =
         [](const Subject& one, KeySet keys, RowBuilder& rows) {
           rows.Add("address", "Address", Hex(one.site->address), kName);
           if (!keys.Has(Key::kLine)) rows.Add("line", "Line", CellOf(one.site->line), kName);
         },
     .lasting = [](const Subject& one) { return Hex(one.site->offset); }},
    // Code without lines stays grouped by its function.
    {.key = Key::kLine,
     .name = "line",
     .stages = Stage::kCode,
     .within = Key::kSymbol,
     .id = [](const Subject& one) { return KeyId(FunctionId(one), IdOf(one.site->line)); },
     .order = [](const Subject& one) { return CodeOrder(*one.site, 0, one.site->line, 0); },
     .add_columns =
         [](const Subject& one, KeySet, RowBuilder& rows) {
           rows.Add("line", "Line", CellOf(one.site->line), kName);
         },
     .lasting = [](const Subject& one) { return LastPartOf(one.site->line); }},
    {.key = Key::kSymbol,
     .name = "symbol",
     .stages = Stage::kPlace | Stage::kFunction,
     .id = [](const Subject& one) { return KeyId(FunctionId(one), 0); },
     .order = [](const Subject& one) { return CodeOrder(*one.site, 0, nullptr, 0); },
     .add_columns =
         [](const Subject& one, KeySet keys, RowBuilder& rows) {
           rows.Add("symbol", "Symbol", *one.site->function->name, kName)
               .LinkTo(PageIdOf(*one.site->function));
           if (!keys.Has(Key::kBinary)) rows.Add("binary", "", *one.site->function->binary, kName);
         },
     .lasting = [](const Subject& one) { return *one.site->function->name; }},
    {.key = Key::kBinary,
     .name = "binary",
     .stages = Stage::kPlace,
     .id =
         [](const Subject& one) {
           return KeyId(one.site->binary != nullptr ? IdOf(one.site->binary->module_path) : 0, 0);
         },
     .order =
         [](const Subject& one) { return KeyOrder(0, *one.site->function->binary, "", "", 0); },
     .add_columns =
         [](const Subject& one, KeySet, RowBuilder& rows) {
           rows.Add("binary", "Binary", *one.site->function->binary, kName);
         },
     .lasting = [](const Subject& one) { return LastPartOf(one.site->function->binary); }},
    {.key = Key::kProcess,
     .name = "process",
     .stages = Stage::kThread,
     .id =
         [](const Subject& one) { return KeyId(one.thread->pid, IdOf(one.thread->process_name)); },
     .order =
         [](const Subject& one) {
           return KeyOrder(one.thread->pid, *one.thread->process_name, "", "", 0);
         },
     .add_columns =
         [](const Subject& one, KeySet, RowBuilder& rows) {
           rows.Add("pid", "PID", one.thread->pid)
               .Add("process", "Process", *one.thread->process_name, kName);
         },
     .lasting = [](const Subject& one) { return *one.thread->process_name; }},
    {.key = Key::kThread,
     .name = "thread",
     .stages = Stage::kThread,
     .id = [](const Subject& one) { return KeyId(one.thread->tid, IdOf(one.thread->name)); },
     .order =
         [](const Subject& one) { return KeyOrder(one.thread->tid, *one.thread->name, "", "", 0); },
     .add_columns =
         [](const Subject& one, KeySet keys, RowBuilder& rows) {
           if (!keys.Has(Key::kProcess)) rows.Add("pid", "PID", one.thread->pid);
           rows.Add("tid", "TID", one.thread->tid)
               .Add("thread", "Thread", *one.thread->name, kName);
         },
     .lasting = [](const Subject& one) { return *one.thread->name; }},
    {.key = Key::kCpu,
     .name = "cpu",
     .heading = "CPU",
     .stages = Stage::kProcessor,
     .id = [](const Subject& one) { return Number(one.processor.cpu); }},
    {.key = Key::kNode,
     .name = "node",
     .heading = "Node",
     .stages = Stage::kProcessor,
     .id = [](const Subject& one) { return Number(one.processor.node); }},
    {.key = Key::kCcx,
     .name = "ccx",
     .heading = "CCX",
     .stages = Stage::kProcessor,
     .id = [](const Subject& one) { return Number(one.processor.ccx); }},
    {.key = Key::kPage,
     .name = "page",
     .stages = Stage::kPage,
     .id = [](const Subject& one) { return KeyId(one.page, 0); },
     .add_columns =
         [](const Subject& one, KeySet, RowBuilder& rows) {
           rows.Add("page", "Page", one.page != kUnknownId ? Hex(one.page) : Cell(), kName);
         },
     .lasting = [](const Subject& one) { return one.page != kUnknownId ? Hex(one.page) : ""; }},
    {.key = Key::kArray,
     .name = "array",
     .stages = Stage::kData,
     .id = [](const Subject& one) { return KeyId(IdOf(one.data_site->array), 0); },
     .order =
         [](const Subject& one) { return KeyOrder(0, TextOf(one.data_site->array), "", "", 0); },
     .add_columns = [](const Subject& one, KeySet,
                       RowBuilder& rows) { AddName("", "Array", one.data_site->array, rows); },
     .lasting = [](const Subject& one) { return std::string(TextOf(one.data_site->array)); }},
    {.key = Key::kAllocation,
     .name = "allocation",
     .stages = Stage::kData,
     .id = [](const Subject& one) { return KeyId(IdOf(one.data_site->allocation_line()), 0); },
     .order =
         [](const Subject& one) {
           return KeyOrder(0, TextOf(one.data_site->allocation_line()), "", "", 0);
         },
     .add_columns = AddAllocation,
     .lasting = [](const Subject& one) { return LastPartOf(one.data_site->allocation_line()); }},
};

KeySet WithOuterKeys(KeySet keys) {
  for (const KeyRow& row : kRows) {
    if (keys.Has(row.key) && row.within) keys.Add(*row.within);
  }
  return keys;
}

}  // namespace

std::span<const KeyRow> AllKeys() { return kRows; }

const KeyRow& RowOf(Key key) { return *std::ranges::find(kRows, key, &KeyRow::key); }

unsigned StagesOf(KeySet keys) {
  unsigned stages = 0;
  for (const KeyRow& row : kRows) stages |= keys.Has(row.key) ? row.stages : 0;
  return stages;
}

KeySet KeysThatNeed(KeySet keys, unsigned stages, bool need) {
  KeySet found;
  for (const KeyRow& row : kRows) {
    if (keys.Has(row.key) && ((row.stages & stages) != 0) == need) found.Add(row.key);
  }
  return found;
}

GroupIds::GroupIds(KeySet keys) {
  for (size_t i = 0; i < std::size(kRows); ++i) {
    if (keys.Has(static_cast<Key>(i))) rows_.push_back(&RowOf(static_cast<Key>(i)));
  }
}

bool GroupIds::ComesFirst(const Subject& a, const Subject& b) const {
  for (const KeyRow* const row : rows_) {
    const auto order =
        row->order != nullptr ? row->order(a) <=> row->order(b) : row->id(a) <=> row->id(b);
    if (order != 0) return order < 0;
  }
  return false;
}

void AddKeyColumns(const Subject& subject, KeySet keys, RowBuilder& rows) {
  keys = WithOuterKeys(keys);
  for (const KeyRow& row : kRows) {
    if (!keys.Has(row.key)) continue;
    if (row.add_columns != nullptr) {
      row.add_columns(subject, keys, rows);
    } else {
      const uint64_t number = row.id(subject).first;
      rows.Add(row.name, row.heading, number != kUnknownId ? Cell(number) : Cell());
    }
  }
}

void AddLastKeyColumns(const Subject& subject, KeySet keys, RowBuilder& rows) {
  if (keys.Meets(kArrayKeys)) rows.Add("array", "", CellOf(subject.data_site->array));
}

LastingKey LastingKeyOf(const Subject& subject, KeySet keys) {
  keys = WithOuterKeys(keys);
  if (keys.Meets(kArrayKeys)) keys.Add(Key::kArray);
  LastingKey lasting;
  for (const KeyRow& row : kRows) {
    if (!keys.Has(row.key)) continue;
    const uint64_t number = row.id(subject).first;
    lasting.emplace_back(row.name, row.lasting != nullptr ? row.lasting(subject)
                                   : number != kUnknownId ? absl::StrCat(number)
                                                          : "");
  }
  return lasting;
}

}  // namespace pmukit::ibs::internal

std::string_view pmukit::ibs::NameOf(Key key) { return internal::RowOf(key).name; }
