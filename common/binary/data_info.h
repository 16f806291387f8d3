#ifndef PMUKIT_COMMON_BINARY_DATA_INFO_H_
#define PMUKIT_COMMON_BINARY_DATA_INFO_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/binary/data_type.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/function_info.h"
#include "pmukit/common/binary/language.h"
#include "pmukit/common/binary/scope_index.h"
#include "pmukit/common/binary/split_units.h"
#include "pmukit/common/binary/type_reader.h"

namespace pmukit::internal {

// The types and variables in a file's DWARF, which may have none. It reads only what is asked for.
// Any thread may use it. Its types are never null, and live as long as it does; one that is not
// known is of Kind::kUnknown. The types and entries that it takes must be its own.
class DataInfo {
 public:
  struct Function {
    Dwarf_Die entry;
    std::vector<CodeRange> ranges;  // It starts with the first.
  };

  struct Unit {
    Language language;
    bool has_types;
  };

  enum class GoPart : uint8_t { kWhole, kKey, kValue };

  struct Method {
    std::string name = {};            // Without its class.
    const DataType* owner = nullptr;  // Null unless it has a `this`.
  };

  // `file` must outlive it.
  explicit DataInfo(DwarfFile& file);

  // What of it could not be read so far, as a clause.
  absl::Status status();

  std::optional<Function> FunctionAt(uint64_t address);
  // Of the unit with that code, if there is one.
  std::optional<Unit> UnitAt(uint64_t address);
  FunctionInfo InfoOf(const Function& function);
  std::string NameOf(const FunctionInfo::Variable& variable);
  // Whether Rust's library declares it, or its compiler does for a loop.
  bool IsRustsOwn(const FunctionInfo::Variable& variable);

  const DataType* Read(std::optional<Dwarf_Die> type);
  const DataType* TypeOfVariable(ScopeIndex::Address address, std::optional<uint64_t> used_at);
  const DataType* PointeeOf(const DataType& pointer);
  bool HasRoomAround(const DataType& record, int64_t offset, Dwarf_Die user);  // As in ScopeIndex.
  bool HasArraysOf(const DataType& record, Dwarf_Die user);                    // Likewise.
  std::vector<const DataType*> TypesNamed(std::string_view name);

  // As in ScopeIndex. It may also give a part of the map of that type.
  const DataType* GoTypeAt(uint64_t address, uint64_t first, GoPart part);

  // What a function returns: one that a call names, one at an address, one that a pointer leads
  // to, and a virtual one.
  const DataType* ResultOf(Dwarf_Die callee);
  const DataType* ResultAt(uint64_t address);
  const DataType* ResultOf(const DataType& pointer);
  const DataType* ResultOf(const DataType& record, uint64_t slot);
  // Of the function that starts at `address`. One in Go has a list of results.
  std::vector<const DataType*> ResultsAt(uint64_t address);
  const DataType* ParameterAt(uint64_t address, Gpr gpr);
  Method MethodAt(uint64_t address);

 private:
  DwarfFile& file_;
  const DwarfFile::Handle handle_;

  std::mutex mutex_;  // libdw is for one thread at a time.
  absl::Status status_ = handle_.status;
  std::set<const Dwarf_CU*> checked_units_;
  SplitUnits split_{file_};
  // Without dwz's file, types would lack members and names at random.
  ScopeIndex scopes_{absl::IsNotFound(handle_.status) ? nullptr : handle_.dwarf.get(), split_,
                     file_.threads()};
  TypeReader types_{scopes_, file_};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DATA_INFO_H_
