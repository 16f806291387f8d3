#include "pmukit/tools/cell/commands.h"

#include "pmukit/cell/family.h"

namespace pmukit::cli {

Family CellFamily() {
  return {
      .commands = {"cell",
                   "Cell Broadband Engine: find events, plan counters, and decode SPU samples",
                   {CellEventsVerb(), CellShowVerb(), CellLintVerb(), CellPlanVerb(),
                    CellExplainVerb(), CellSpuIntervalVerb(), CellSpuTraceVerb()}},
      .registers = &cell::Family(),
      .register_example = {"cell.pm07_control", "0x89c00000",
                           "Slot=1 Bit=2 Counts=cycles Enable=1"},
  };
}

}  // namespace pmukit::cli
