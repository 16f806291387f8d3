#ifndef PMUKIT_AIE_CT_EXPLAIN_H_
#define PMUKIT_AIE_CT_EXPLAIN_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/setup.h"

namespace pmukit::aie::ct {

// One read_reg of a script, or one counter among the words of a read_mem. The pointers are into the
// script.
struct Read {
  const Probe* probe;
  const Action* action;
  std::optional<CounterId> counter;  // Empty if the register is no counter that pmukit knows.
  Measurement measurement;
  const Label* label;  // Null if the metadata has no entry for it.
};

// The metadata of a probe's reads, found through its timestamp's name. Null if there is none.
const std::vector<Label>* LabelsOf(const Script& script, const Probe& probe);

// Plays the script's writes, `begin` first and `end` last, and visits each read with the registers
// as they are by then. Returns them as they are at the end.
Setup FollowReads(const Script& script, const Array& array,
                  absl::FunctionRef<void(const Read&, const Setup&)> visit);

namespace internal {
// The name under which a result has the read's value: "v", or "v[2]" in the list of a read_mem.
std::string VariableOf(const Action& read);
}  // namespace internal

}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_EXPLAIN_H_
