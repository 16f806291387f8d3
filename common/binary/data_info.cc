#include "pmukit/common/binary/data_info.h"

#include <utility>

#include "pmukit/common/binary/dwarf_damage.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/inline_index.h"
#include "pmukit/common/binary/rust_sources.h"

namespace pmukit::internal {
namespace {

constexpr size_t kMostRanges = 4096;

}  // namespace

DataInfo::DataInfo(DwarfFile& file) : file_(file), handle_(file.Open(DwarfFile::Need::kData)) {}

absl::Status DataInfo::status() {
  const std::lock_guard lock(mutex_);
  return status_.ok() && types_.met_damage()
             ? absl::DataLossError("its types are damaged, or too large or deep")
             : status_;
}

std::optional<DataInfo::Function> DataInfo::FunctionAt(uint64_t address) {
  const std::optional<Dwarf_Die> unit = scopes_.UnitAt(address);
  if (!unit) return std::nullopt;
  // Its types will need their files, which take long to read, and need no lock.
  file_.LinesOf(*unit);
  const std::lock_guard lock(mutex_);
  const std::optional<Dwarf_Die> entry = scopes_.FunctionAt(address);
  if (!entry) {
    if (checked_units_.insert(unit->cu).second) {
      const absl::StatusOr<Dwarf_Die>& whole = split_.EntriesOf(*unit);
      KeepCause(status_, whole.ok() ? CheckEntries(*whole) : whole.status());
    }
    return std::nullopt;
  }
  Function function = {*entry, {}};
  ForEachRange(function.entry, [&](uint64_t start, uint64_t end) {
    if (function.ranges.size() < kMostRanges) function.ranges.push_back({start, end});
  });
  return function;
}

std::optional<DataInfo::Unit> DataInfo::UnitAt(uint64_t address) {
  const std::lock_guard lock(mutex_);
  const std::optional<Dwarf_Die> unit = scopes_.UnitAt(address);
  if (!unit) return std::nullopt;
  const absl::StatusOr<Dwarf_Die>& whole = split_.EntriesOf(*unit);
  if (!whole.ok()) return std::nullopt;
  return Unit{scopes_.LanguageOf(*whole), scopes_.HasTypes(*whole)};
}

FunctionInfo DataInfo::InfoOf(const Function& function) {
  const std::lock_guard lock(mutex_);
  return ReadFunctionInfo(function.entry);
}

std::string DataInfo::NameOf(const FunctionInfo::Variable& variable) {
  const std::lock_guard lock(mutex_);
  return ShownName(internal::NameOf(variable.entry));
}

bool DataInfo::IsRustsOwn(const FunctionInfo::Variable& variable) {
  const std::lock_guard lock(mutex_);
  const Dwarf_Die entry = variable.entry;
  if (scopes_.LanguageOf(entry) != Language::kRust) return false;
  const std::string* const file =
      file_.SourceOf(ReferenceOf(entry, DW_AT_abstract_origin).value_or(entry));
  return internal::NameOf(entry) == "iter" || (file != nullptr && IsOfRustsLibrary(*file));
}

const DataType* DataInfo::Read(std::optional<Dwarf_Die> type) {
  const std::lock_guard lock(mutex_);
  return types_.Read(type);
}

const DataType* DataInfo::TypeOfVariable(ScopeIndex::Address address,
                                         std::optional<uint64_t> used_at) {
  const std::lock_guard lock(mutex_);
  std::optional<Dwarf_Die> variable = scopes_.VariableAt(address, used_at);
  // In split DWARF, gcc gives a thread-local variable's address in place of its offset.
  if (const GElf_Phdr& segment = file_.thread_segment();
      !variable && address.is_thread_local && address.value + segment.p_vaddr >= segment.p_memsz) {
    variable = scopes_.VariableAt({address.value + segment.p_vaddr, true}, used_at);
  }
  return types_.Read(variable ? TypeEntryOf(*variable) : std::nullopt);
}

const DataType* DataInfo::PointeeOf(const DataType& pointer) {
  const std::lock_guard lock(mutex_);
  return types_.PointeeOf(pointer);
}

bool DataInfo::HasArraysOf(const DataType& record, Dwarf_Die user) {
  const std::lock_guard lock(mutex_);
  return types_.HasArraysOf(record, user);
}

bool DataInfo::HasRoomAround(const DataType& record, int64_t offset, Dwarf_Die user) {
  const std::lock_guard lock(mutex_);
  return types_.HasRoomAround(record, offset, user);
}

std::vector<const DataType*> DataInfo::TypesNamed(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return types_.Named(name);
}

const DataType* DataInfo::GoTypeAt(uint64_t address, uint64_t first, GoPart part) {
  constexpr int kKey = 0x2901;      // DW_AT_go_key
  constexpr int kElement = 0x2902;  // DW_AT_go_elem
  const std::lock_guard lock(mutex_);
  const std::optional<Dwarf_Die> type = scopes_.GoTypeAt(address, first);
  return types_.Read(type && part != GoPart::kWhole
                         ? ReferenceOf(*type, part == GoPart::kKey ? kKey : kElement)
                         : type);
}

const DataType* DataInfo::ResultOf(Dwarf_Die callee) {
  const std::lock_guard lock(mutex_);
  return types_.Read(TypeEntryOf(callee));
}

const DataType* DataInfo::ResultAt(uint64_t address) {
  const std::lock_guard lock(mutex_);
  const std::optional<Dwarf_Die> function = scopes_.FunctionAt(address);
  return types_.Read(function ? TypeEntryOf(*function) : std::nullopt);
}

const DataType* DataInfo::ResultOf(const DataType& pointer) {
  const std::lock_guard lock(mutex_);
  return types_.ResultOf(pointer);
}

const DataType* DataInfo::ResultOf(const DataType& record, uint64_t slot) {
  const std::lock_guard lock(mutex_);
  return types_.ResultOf(record, slot);
}

std::vector<const DataType*> DataInfo::ResultsAt(uint64_t address) {
  const std::lock_guard lock(mutex_);
  std::vector<const DataType*> results;
  const std::optional<Dwarf_Die> function = scopes_.FunctionAt(address);
  if (!function) return results;
  ForEachChild(*function, [&](Dwarf_Die& child, int tag) {
    Dwarf_Attribute attribute;
    bool is_result = false;
    dwarf_formflag(dwarf_attr_integrate(&child, DW_AT_variable_parameter, &attribute), &is_result);
    if (tag == DW_TAG_formal_parameter && is_result)
      results.push_back(types_.Read(TypeEntryOf(child)));
  });
  return results;
}

const DataType* DataInfo::ParameterAt(uint64_t address, Gpr gpr) {
  const std::lock_guard lock(mutex_);
  const std::optional<Dwarf_Die> function = scopes_.FunctionAt(address);
  return types_.Read(function ? ParameterIn(*function, address, gpr) : std::nullopt);
}

DataInfo::Method DataInfo::MethodAt(uint64_t address) {
  const std::lock_guard lock(mutex_);
  std::optional<Dwarf_Die> function = scopes_.FunctionAt(address);
  if (!function) return {};
  Method method = {ShownName(internal::NameOf(*function))};
  Dwarf_Attribute attribute;
  Dwarf_Die self;
  if (dwarf_formref_die(dwarf_attr_integrate(&*function, DW_AT_object_pointer, &attribute),
                        &self) != nullptr) {
    const DataType* const pointer = types_.Read(TypeEntryOf(self));
    if (pointer->kind == DataType::Kind::kPointer) method.owner = types_.PointeeOf(*pointer);
  }
  return method;
}

}  // namespace pmukit::internal
