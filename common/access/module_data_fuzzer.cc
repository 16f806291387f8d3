#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/common/access/module_data.h"
#include "pmukit/common/binary/routines.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/binary/test_fuzz_input.h"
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
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  std::unique_ptr<ElfFile> file = test::BinaryIn(input);
  if (file == nullptr) return 0;
  const std::vector<SymbolTable::Symbol> functions = test::FunctionsOf(*file, kMostFunctionsTried);
  std::vector<uint64_t> variables;
  ForEachSymbol(*file,
                [&](const GElf_Sym& one, const char*) { variables.push_back(one.st_value); });

  Module module = test::ModuleOf(std::move(file), input);
  ModuleData data(module, [](const absl::Status&) {});
  TypePool pool;
  for (const SymbolTable::Symbol& function : functions) {
    std::vector<uint64_t> offsets(std::min<uint64_t>(function.size, kMostBytesTried));
    std::iota(offsets.begin(), offsets.end(), function.start);
    for (const uint64_t offset : offsets) {
      for (const Access& access : {data.AccessAt(offset), data.PassedAt(offset)}) {
        if ((access.type != nullptr) != (access.attribution == Attribution::kTyped)) std::abort();
        Check(access.type, pool);
      }
      data.WaiterAt(offset);
      data.CallAt(offset);
      data.PointerAt(offset, *RoutineNamed("memcmp"));
    }
    if (data.CoursesAt(offsets, {&functions.front().start, 1}).size() != offsets.size())
      std::abort();
  }
  for (const uint64_t address : variables) Check(data.GlobalAt(address, address).type, pool);
  for (const DataType* const type : data.TypesNamed("n::Node")) Check(type, pool);
  return 0;
}

}  // namespace pmukit::internal
