#include "pmukit/tools/aie/commands.h"

#include "pmukit/aie/family.h"

namespace pmukit::cli {

Family AieFamily() {
  return {
      .commands =
          {"aie",
           "AMD AI Engine: plan counters and traces, check them, and report bandwidth and stalls",
           {AieSetsVerb(), AiePlanVerb(), AieCtVerb(), AieExplainVerb(), AieCheckVerb(),
            AieReportVerb(), AieCompareVerb(), AieTraceVerb(), AieTraceExportVerb(),
            AieTracePlanVerb(), AieTraceCheckVerb()}},
      .registers = &aie::Family(),
      .register_example = {"aie.port_select", "0x00000905", "Port0=5 Port1=9"},
  };
}

}  // namespace pmukit::cli
