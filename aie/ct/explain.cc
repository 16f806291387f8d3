#include "pmukit/aie/ct/explain.h"

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/metadata.h"

namespace pmukit::aie::ct {
namespace {

int StageOf(const Probe& probe) {
  if (probe.kind == Probe::Kind::kBegin) return 0;
  return probe.kind == Probe::Kind::kEnd ? 2 : 1;
}

}  // namespace

std::string internal::VariableOf(const Action& read) {
  return read.item ? absl::StrCat(read.variable, "[", *read.item, "]") : std::string(read.variable);
}

const std::vector<Label>* LabelsOf(const Script& script, const Probe& probe) {
  for (const Action& action : probe.actions) {
    if (action.kind != Action::Kind::kTimestamp32) continue;
    const std::optional<uint64_t> id = internal::IdOfTimestamp(action.variable);
    if (id && script.metadata.contains(*id)) return &script.metadata.at(*id);
  }
  return nullptr;
}

Setup FollowReads(const Script& script, const Array& array,
                  absl::FunctionRef<void(const Read&, const Setup&)> visit) {
  Setup setup(array);
  for (const int stage : {0, 1, 2}) {
    for (const Probe& probe : script.probes) {
      if (StageOf(probe) != stage) continue;
      const std::vector<Label>* const labels = LabelsOf(script, probe);
      size_t index = 0;
      for (const Action& action : probe.actions) {
        if (action.kind == Action::Kind::kWrite) {
          setup.Write(action.address, action.value, action.mask, action.line);
        }
        if (action.kind != Action::Kind::kRead) continue;
        const std::optional<CounterId> counter = setup.CounterAt(action.address);
        if (action.item && !counter) continue;
        const Label* const label =
            labels != nullptr && index < labels->size() ? &(*labels)[index] : nullptr;
        visit({&probe, &action, counter, counter ? setup.Measure(*counter) : Measurement(), label},
              setup);
        ++index;
      }
    }
  }
  return setup;
}

}  // namespace pmukit::aie::ct
