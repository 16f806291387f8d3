#include "pmukit/common/binary/function_info.h"

#include <utility>

#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/inline_index.h"

namespace pmukit::internal {
namespace {

constexpr int kDeepestScope = 256;
constexpr size_t kMostLocations = 1 << 20;
constexpr size_t kMostStepsInLocation = 256;

std::optional<Gpr> GprOf(const Dwarf_Op* steps, size_t count) {
  if (count != 1 || steps->atom < DW_OP_reg0 || steps->atom > DW_OP_reg15) return std::nullopt;
  return static_cast<Gpr>(steps->atom - DW_OP_reg0);
}

FunctionInfo::Step StepOf(Dwarf_Attribute& location, const Dwarf_Op& step) {
  Dwarf_Attribute inner;
  if (step.atom == DW_OP_entry_value || step.atom == DW_OP_GNU_entry_value) {
    Dwarf_Op* steps = nullptr;
    size_t count = 0;
    const bool is_read = dwarf_getlocation_attr(&location, &step, &inner) == 0 &&
                         dwarf_getlocation(&inner, &steps, &count) == 0;
    return {DW_OP_entry_value, is_read ? GprOf(steps, count).value_or(kNoGpr) : kNoGpr};
  }
  if (Dwarf_Addr address = 0; IsIndexedAddress(step.atom) &&
                              dwarf_getlocation_attr(&location, &step, &inner) == 0 &&
                              dwarf_formaddr(&inner, &address) == 0) {
    return {DW_OP_addr, address};
  }
  return {step.atom, step.number, step.number2};
}

class Reader {
 public:
  explicit Reader(FunctionInfo& info) : info_(info) {}

  void ReadScope(Dwarf_Die& scope, int depth) {
    std::optional<std::vector<CodeRange>> ranges;
    ForEachChild(scope, [&](Dwarf_Die& entry, int tag) {
      if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
        ReadVariable(entry, scope, ranges);
      } else if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
        ReadCall(entry, tag == DW_TAG_GNU_call_site);
      } else if (tag == DW_TAG_GNU_formal_parameter_pack) {
        ForEachChild(entry, [&](Dwarf_Die& one, int) { ReadVariable(one, scope, ranges); });
      } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
                 depth < kDeepestScope) {
        const int calls = tag == DW_TAG_inlined_subroutine ? 1 : 0;
        inlining_ += calls;
        ReadScope(entry, depth + 1);
        inlining_ -= calls;
      }
    });
  }

 private:
  bool is_full() const { return work_ >= kMostLocations; }

  bool IsNumber(Dwarf_Die type) {
    const auto [found, is_new] = is_number_.try_emplace(type.addr);
    if (is_new) {
      found->second = dwarf_peel_type(&type, &type) != 0 || dwarf_tag(&type) == DW_TAG_base_type ||
                      dwarf_tag(&type) == DW_TAG_enumeration_type;
    }
    return found->second;
  }

  void ReadCall(Dwarf_Die& entry, bool is_gnu) {
    Dwarf_Attribute attribute;
    Dwarf_Addr end = 0;
    const auto callee = ReferenceOf(entry, is_gnu ? DW_AT_abstract_origin : DW_AT_call_origin);
    const int name = is_gnu ? DW_AT_low_pc : DW_AT_call_return_pc;
    if (callee && dwarf_formaddr(dwarf_attr(&entry, name, &attribute), &end) == 0) {
      info_.callees[end] = *callee;
    }
  }

  void ReadVariable(Dwarf_Die& entry, Dwarf_Die& scope,
                    std::optional<std::vector<CodeRange>>& ranges) {
    Dwarf_Attribute location;
    if (is_full() || dwarf_attr(&entry, DW_AT_location, &location) == nullptr) return;
    const unsigned form = dwarf_whatform(&location);
    const bool moves = form == DW_FORM_sec_offset || form == DW_FORM_loclistx ||
                       form == DW_FORM_data4 || form == DW_FORM_data8;
    const std::optional<Dwarf_Die> type = TypeEntryOf(entry);
    if (!type || (moves && IsNumber(*type))) return;
    info_.variables.push_back({entry, *type, moves, inlining_});
    if (!moves && !ranges) {
      ranges.emplace();
      ForEachRange(scope, [&](uint64_t start, uint64_t end) {
        if (++work_ < kMostLocations) ranges->push_back({start, end});
      });
    }
    Dwarf_Addr base = 0;
    CodeRange range = {};
    Dwarf_Op* steps = nullptr;
    size_t count = 0;
    for (ptrdiff_t at = 0;
         !is_full() && (at = dwarf_getlocations(&location, at, &base, &range.start, &range.end,
                                                &steps, &count)) > 0;) {
      Add(location, {steps, count}, moves ? std::span(&range, 1) : *ranges);
    }
  }

  void Add(Dwarf_Attribute& location, std::span<const Dwarf_Op> steps,
           std::span<const CodeRange> ranges) {
    ++work_;
    if (steps.empty() || steps.size() > kMostStepsInLocation) return;
    work_ += steps.size() + ranges.size();
    for (const CodeRange& range : ranges) {
      info_.locations.push_back({range, static_cast<uint32_t>(info_.variables.size() - 1),
                                 static_cast<uint32_t>(info_.steps.size()),
                                 static_cast<uint32_t>(steps.size())});
    }
    for (const Dwarf_Op& step : steps) info_.steps.push_back(StepOf(location, step));
  }

  FunctionInfo& info_;
  size_t work_ = 0;
  uint16_t inlining_ = 0;
  absl::flat_hash_map<const void*, bool> is_number_;
};

}  // namespace

FunctionInfo ReadFunctionInfo(Dwarf_Die function) {
  FunctionInfo info;
  info.entry = function;
  info.result = TypeEntryOf(function);
  Dwarf_Attribute base;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&function, DW_AT_frame_base, &base), &steps, &count) == 0) {
    info.frame_base =
        count == 1 && steps->atom == DW_OP_call_frame_cfa ? kNoGpr : GprOf(steps, count);
  }
  Reader(info).ReadScope(function, 0);
  return info;
}

std::optional<Dwarf_Die> ParameterIn(Dwarf_Die function, uint64_t address, Gpr gpr) {
  Dwarf_Die entry;
  for (int more = dwarf_child(&function, &entry); more == 0;
       more = dwarf_siblingof(&entry, &entry)) {
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) break;
    Dwarf_Attribute location;
    Dwarf_Op* steps = nullptr;
    size_t count = 0;
    if (tag == DW_TAG_formal_parameter &&
        dwarf_getlocation_addr(dwarf_attr(&entry, DW_AT_location, &location), address, &steps,
                               &count, 1) == 1 &&
        GprOf(steps, count) == gpr) {
      return TypeEntryOf(entry);
    }
  }
  return std::nullopt;
}

}  // namespace pmukit::internal
