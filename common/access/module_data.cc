#include "pmukit/common/access/module_data.h"

#include <map>

#include "pmukit/common/access/find_courses.h"
#include "pmukit/common/access/find_waiter.h"
#include "pmukit/common/access/go_runtime.h"
#include "pmukit/common/access/routine_body.h"
#include "pmukit/common/access/routine_calls.h"

namespace pmukit::internal {

namespace {

// Go's DWARF does not tell it from compiled code.
bool IsGoAssembler(const LoadedImage& image, uint64_t address) {
  return image.go_table().LineAt(address).file.ends_with(".s");
}

}  // namespace

std::optional<Lack> ModuleData::LackAt(uint64_t address) {
  const LoadedImage& image = module_.image();
  if (IsGoAssembler(image, address)) return Lack::kAssembler;
  if (const std::optional<DataInfo::Unit> unit = module_.data_info().UnitAt(address)) {
    if (unit->language == Language::kAssembler) return Lack::kAssembler;
    if (unit->has_types) return std::nullopt;
    return unit->language == Language::kRust ? Lack::kRustWithoutTypes : Lack::kLinesOnly;
  }
  // A split unit's file, or dwz's, may be missing too.
  if (module_.lacks_debug_file() || absl::IsNotFound(module_.data_info().status())) {
    return Lack::kNoDebugFile;
  }
  if (image.go_table().Has(address)) return Lack::kStrippedGo;
  return module_.is_built_by_rustc() ? Lack::kRustWithoutTypes : Lack::kNoDwarf;
}

void ModuleData::WarnOfDamage() {
  if (const absl::Status status = module_.data_info().status(); !status.ok()) warn_(status);
}

Access ModuleData::AccessAt(uint64_t offset) {
  const LoadedImage& image = module_.image();
  const std::optional<uint64_t> address = image.AddressOf(offset);
  const std::optional<Instruction> instruction =
      address && image.is_x86_64() ? DecodeInstruction(image.BytesAt(*address), *address)
                                   : std::nullopt;
  if (!instruction) return {Attribution::kNotInferred};
  Access alone = AccessOf(*instruction, image, Attribution::kNoDebugInfo);
  if (!instruction->memory.is_accessed()) return alone;

  DataInfo& info = module_.data_info();
  const std::optional<DataInfo::Function> function = info.FunctionAt(*address);
  if (!function || IsGoAssembler(image, *address)) {
    const std::optional<Lack> lack = LackAt(*address);
    WarnOfDamage();
    if (!lack) return AccessOf(*instruction, image, Attribution::kNotInferred);
    alone.lack = *lack;
    // Since Go 1.26, a part of the collector is written in assembler.
    if (function && alone.storage == Access::Storage::kUnknown)
      TypeRawAccess(image, *address, alone);
    return alone;
  }
  const std::shared_ptr<const FunctionAccesses> accesses = AccessesIn(*function);
  const auto found = accesses->own.find(*address);
  return found != accesses->own.end() ? found->second
                                      : AccessOf(*instruction, image, Attribution::kNotInferred);
}

std::shared_ptr<const FunctionAccesses> ModuleData::AccessesIn(const DataInfo::Function& function) {
  return functions_.Get(function.entry.addr, [&] {
    auto inferred = std::make_shared<const FunctionAccesses>(
        InferAccesses(function, module_.image(), module_.data_info()));
    WarnOfDamage();
    return inferred;
  });
}

// It goes by symbols and unwinding tables, and so needs no DWARF.
std::shared_ptr<const FlowGraph> ModuleData::GraphAt(uint64_t offset, uint64_t address) {
  const FunctionSpan function = module_.FunctionAt(offset);
  return graphs_.Get(function.start, [&] {
    const CodeRange range = {address - offset + function.start, address - offset + function.end};
    return std::make_shared<const FlowGraph>(module_.image(), std::span(&range, 1));
  });
}

Waiter ModuleData::WaiterAt(uint64_t offset) {
  const LoadedImage& image = module_.image();
  const std::optional<uint64_t> address = image.AddressOf(offset);
  if (!address || !image.is_x86_64()) return {};
  return FindWaiter(*GraphAt(offset, *address), *address);
}

BinaryData::Call ModuleData::CallAt(uint64_t offset) {
  const LoadedImage& image = module_.image();
  const std::optional<uint64_t> address = image.AddressOf(offset);
  if (!address || !image.is_x86_64()) return {};
  const std::shared_ptr<const FlowGraph> graph = GraphAt(offset, *address);
  const uint32_t next = graph->IndexAt(*address + 1);
  if (next == 0 || graph->instructions()[next - 1].end() != *address + 1) return {};
  std::optional<ValueFlow> flow;
  const auto values = [&]() -> ValueFlow& { return flow ? *flow : flow.emplace(*graph, image); };
  return {RoutineCalledAt(*graph, next - 1, image, values),
          offset + 1 - graph->instructions()[next - 1].length};
}

std::optional<uint8_t> ModuleData::PointerAt(uint64_t offset, const Routine& routine) {
  const std::optional<uint64_t> address = module_.image().AddressOf(offset);
  if (!address) return std::nullopt;
  const std::shared_ptr<const FlowGraph> graph = GraphAt(offset, *address);
  const uint32_t index = graph->IndexAt(*address);
  if (index == graph->instructions().size()) return std::nullopt;
  return PointerUsedAt(*graph, index, routine);
}

Access ModuleData::PassedAt(uint64_t offset) {
  const std::optional<uint64_t> address = module_.image().AddressOf(offset);
  if (!address) return {Attribution::kNotInferred};
  const std::optional<DataInfo::Function> function = module_.data_info().FunctionAt(*address);
  if (!function || IsGoAssembler(module_.image(), *address)) {
    const std::optional<Lack> lack = LackAt(*address);
    WarnOfDamage();
    return lack ? Access{.lack = *lack} : Access{Attribution::kNotInferred};
  }
  const std::shared_ptr<const FunctionAccesses> accesses = AccessesIn(*function);
  const auto found = accesses->passed.find(*address);
  return found != accesses->passed.end() ? found->second : Access{Attribution::kNotInferred};
}

std::vector<std::vector<Course>> ModuleData::CoursesAt(std::span<const uint64_t> offsets,
                                                       std::span<const uint64_t> callers) {
  return courses_.Get({{offsets.begin(), offsets.end()}, {callers.begin(), callers.end()}},
                      [&] { return FollowCourses(offsets, callers); });
}

std::vector<std::vector<Course>> ModuleData::FollowCourses(std::span<const uint64_t> offsets,
                                                           std::span<const uint64_t> callers) {
  const LoadedImage& image = module_.image();
  std::map<uint64_t, FunctionFlow> flows;  // By their first addresses.
  const auto flow_at = [&](uint64_t offset) -> FunctionFlow* {
    const std::optional<uint64_t> address = image.AddressOf(offset);
    if (!address || !image.is_x86_64()) return nullptr;
    const std::shared_ptr<const FlowGraph> graph = GraphAt(offset, *address);
    if (graph->instructions().empty()) return nullptr;
    const uint64_t start = graph->instructions().front().address;
    return &flows.try_emplace(start, graph, image, *address - offset).first->second;
  };
  std::vector<FunctionFlow*> calling;
  for (const uint64_t offset : callers) {
    if (FunctionFlow* const flow = flow_at(offset)) calling.push_back(flow);
  }
  std::vector<std::vector<Course>> courses;
  for (const uint64_t offset : offsets) {
    FunctionFlow* const flow = flow_at(offset);
    courses.push_back(flow != nullptr ? FindCourses(*flow, *image.AddressOf(offset), calling)
                                      : std::vector<Course>());
  }
  return courses;
}

Image ModuleData::image() {
  const LoadedImage& image = module_.image();
  return {image.start(), image.end(), image.code_bias()};
}

Global ModuleData::GlobalAt(uint64_t address, std::optional<uint64_t> used_at) {
  const LoadedImage& image = module_.image();
  const LoadedImage::Object object = image.ObjectAt(address, /*is_thread_local=*/false);
  Global global = {object.Name(), object.start, object.size};
  if (object.IsCompilers()) {
    // Stripping takes the names of variables too.
    if (object.symbol == nullptr && module_.symbols() != Module::Symbols::kAll) {
      global.attribution = Attribution::kNoDebugInfo;
    }
    return global;
  }
  const DataType* const type = module_.data_info().TypeOfVariable(
      {object.start}, used_at ? image.AddressOf(*used_at) : std::nullopt);
  if (type->kind != DataType::Kind::kUnknown) global.type = type;
  // A program has a copy of each library's variable that it uses, but no DWARF for that.
  const std::optional<uint64_t> code = used_at ? image.AddressOf(*used_at) : std::nullopt;
  global.attribution = global.type != nullptr                          ? Attribution::kTyped
                       : code && module_.data_info().FunctionAt(*code) ? Attribution::kNotInferred
                                                                       : Attribution::kNoDebugInfo;
  WarnOfDamage();
  return global;
}

std::vector<const DataType*> ModuleData::TypesNamed(std::string_view name) {
  std::vector<const DataType*> types = module_.data_info().TypesNamed(name);
  WarnOfDamage();
  return types;
}

}  // namespace pmukit::internal
