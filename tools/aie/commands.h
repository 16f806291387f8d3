#ifndef PMUKIT_TOOLS_AIE_COMMANDS_H_
#define PMUKIT_TOOLS_AIE_COMMANDS_H_

#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

Family AieFamily();

Verb AieSetsVerb();
Verb AiePlanVerb();
Verb AieCtVerb();
Verb AieExplainVerb();
Verb AieCheckVerb();
Verb AieReportVerb();
Verb AieCompareVerb();

Verb AieTraceVerb();
Verb AieTraceExportVerb();
Verb AieTracePlanVerb();
Verb AieTraceCheckVerb();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_AIE_COMMANDS_H_
