#ifndef PMUKIT_IBS_STREAM_USER_REGISTERS_H_
#define PMUKIT_IBS_STREAM_USER_REGISTERS_H_

#include <cstdint>
#include <optional>

#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/capture.h"

// The registers of a sample, which unwind a copy of the user's stack and give addresses of data.
namespace pmukit::ibs::internal {

// Of a thread of x86-64. There are none unless the sample has at least its stack and instruction.
std::optional<pmukit::internal::Registers> UserRegistersOf(const perfdata::Sample& sample);

// The word that the user's stack pointer points to, if the sample has it.
std::optional<uint64_t> TopOfStack(const perfdata::Sample& sample);

// `ibs record` keeps that word, and perf cannot do so without calling it a call chain. It is none.
inline bool HasOnlyTopOfStack(const perfdata::Event& event) {
  return event.layout.Has(perfdata::SampleField::kStackUser) && event.attr.sample_stack_user == 8;
}
inline bool CopiesStacks(const perfdata::Event& event) {
  return event.layout.Has(perfdata::SampleField::kStackUser) && !HasOnlyTopOfStack(event);
}

// Whether the event's samples have every general register of the user's code.
bool HasAllRegisters(const perfdata::Event& event);

// Whether the sample's address is that of a tagged instruction of the user's, and not the
// interrupt's. On AMD only IBS gives that, even for an event such as cycles:p.
bool IsTaggedUserCode(const perfdata::Record& record);

// Until a fix of October 2026, Linux put the address of the instruction that IBS tagged among the
// interrupt's user registers. Unwinding then applies one function's rule to what may be another's
// frame. This follows one capture, to tell whether its kernel may have that fault.
class MixedRegisters {
 public:
  // Give it every batch, in order.
  bool MayBeIn(const SampleBatch& batch, const perfdata::Header& header);

 private:
  bool is_kernel_fixed_ = false;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_USER_REGISTERS_H_
