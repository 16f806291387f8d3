#ifndef PMUKIT_TOOLS_EBB_COMMANDS_H_
#define PMUKIT_TOOLS_EBB_COMMANDS_H_

#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

Family EbbFamily();

Verb EbbPreloadVerb();
Verb EbbCheckVerb();
Verb EbbPlanVerb();
Verb EbbEventsVerb();
Verb EbbProbeVerb();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_EBB_COMMANDS_H_
