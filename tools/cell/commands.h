#ifndef PMUKIT_TOOLS_CELL_COMMANDS_H_
#define PMUKIT_TOOLS_CELL_COMMANDS_H_

#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

Family CellFamily();

Verb CellEventsVerb();
Verb CellShowVerb();
Verb CellLintVerb();
Verb CellPlanVerb();
Verb CellExplainVerb();
Verb CellSpuIntervalVerb();
Verb CellSpuTraceVerb();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CELL_COMMANDS_H_
