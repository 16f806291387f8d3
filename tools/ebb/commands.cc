#include "pmukit/tools/ebb/commands.h"

#include "pmukit/ebb/family.h"

namespace pmukit::cli {

Family EbbFamily() {
  return {
      .commands = {"ebb",
                   "POWER Event-Based Branches: check and plan event groups, and probe a machine",
                   {EbbEventsVerb(), EbbPlanVerb(), EbbCheckVerb(), EbbPreloadVerb(),
                    EbbProbeVerb()}},
      .registers = &ebb::Family(),
      .register_example = {"ebb.event_code", "0x800000000001001e", "Selector=0x1e Pmc=1 Ebb=1"},
  };
}

}  // namespace pmukit::cli
