#ifndef PMUKIT_TOOLS_IBS_COMMANDS_H_
#define PMUKIT_TOOLS_IBS_COMMANDS_H_

#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

Family IbsFamily();

Verb IbsProbeVerb();
Verb IbsRecordVerb();
Verb IbsAdviseVerb();
Verb IbsRaceVerb();
Verb IbsReportVerb();
Verb IbsViewVerb();
Verb IbsAnnotateVerb();
Verb IbsDiffVerb();
Verb IbsLayoutVerb();
Verb IbsExportVerb();
Verb IbsDumpVerb();
Verb IbsInfoVerb();
Verb IbsConfigVerb();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_COMMANDS_H_
