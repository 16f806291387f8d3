#include "pmukit/tools/ibs/commands.h"

#include "pmukit/ibs/family.h"

namespace pmukit::cli {

Family IbsFamily() {
  return {
      .commands = {"ibs",
                   "AMD Instruction-Based Sampling: record, analyse, compare and decode captures",
                   {IbsProbeVerb(), IbsRecordVerb(), IbsAdviseVerb(), IbsRaceVerb(),
                    IbsReportVerb(), IbsViewVerb(), IbsAnnotateVerb(), IbsLayoutVerb(),
                    IbsDiffVerb(), IbsExportVerb(), IbsDumpVerb(), IbsInfoVerb(), IbsConfigVerb()}},
      .registers = &ibs::Family(),
      .register_example = {"ibs.op_ctl", "0x2186a", "MaxCnt=100000 En=1"},
  };
}

}  // namespace pmukit::cli
