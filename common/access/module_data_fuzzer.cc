#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/common/access/module_data.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/binary/type_pool.h"

namespace pmukit::internal {
namespace {

constexpr uint64_t kMostBytesTried = 512;  // Of each function.
constexpr size_t kMostFunctionsTried = 64;

// What the users of a type rely on.
void Check(const DataType* type, TypePool& pool) {
  if (type == nullptr) return;
  pool.Intern(*type);
  if (!std::ranges::is_sorted(type->members, {}, &DataType::Member::offset)) std::abort();
  for (const DataType::Member& member : type->members) {
    if (member.offset + member.size > type->size || member.alignment == 0) std::abort();
  }
  for (uint16_t offset = 0; offset < 32; ++offset)
    FindMember(*type, {.offset = offset, .use = {4}});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  auto file = ElfFile::FromBytes(std::string(reinterpret_cast<const char*>(bytes), size));
  if (!file.ok()) return 0;
  std::vector<SymbolTable::Symbol> functions;
  AddFunctions(**file, functions);
  functions.resize(std::min(functions.size(), kMostFunctionsTried));
  std::vector<uint64_t> variables;
  ForEachSymbol(**file,
                [&](const GElf_Sym& one, const char*) { variables.push_back(one.st_value); });

  Module module(*std::move(file), nullptr);
  ModuleData data(module, [](const absl::Status&) {});
  TypePool pool;
  for (const SymbolTable::Symbol& function : functions) {
    for (uint64_t i = 0; i < std::min<uint64_t>(function.size, kMostBytesTried); ++i) {
      const Access access = data.AccessAt(function.start + i - data.image().code_bias);
      if ((access.type != nullptr) != (access.attribution == Attribution::kTyped)) std::abort();
      Check(access.type, pool);
    }
  }
  for (const uint64_t address : variables) Check(data.GlobalAt(address, address).type, pool);
  for (const DataType* const type : data.TypesNamed("n::Node")) Check(type, pool);
  return 0;
}

}  // namespace pmukit::internal
