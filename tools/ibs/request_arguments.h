#ifndef PMUKIT_TOOLS_IBS_REQUEST_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_REQUEST_ARGUMENTS_H_

#include <cstdint>
#include <set>
#include <string>

#include "pmukit/ibs/config.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// The options of IBS, as `config` and `record` take them.
class RequestArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"--cnt-ctl,--cnt_ctl", "op: count ops, not cycles"}, request_.cnt_ctl);
    arguments.Add({"--rand-en,--rand_en", "fetch: jitter the period"}, request_.rand_en);
    arguments.Add({"--l3missonly", "Keep only samples that miss L3 (from Zen 4)"},
                  request_.l3missonly);
    arguments.Add({"--ldlat", "op: keep only loads slower than this (from Zen 5)", "CYCLES"},
                  request_.ldlat);
    arguments.Add(
        {"--fetchlat", "fetch: keep only fetches at least this slow (from Zen 6)", "CYCLES"},
        request_.fetchlat);
    arguments.Add({"--strmst", "op: keep only streaming stores (from Zen 6)"}, request_.strmst);
    arguments.AddChoices({"--exclude", "Where not to sample"}, {"user", "kernel"}, exclude_);
  }

  ibs::Request RequestOf(ibs::Pmu pmu, uint64_t period) const {
    ibs::Request request = request_;
    request.pmu = pmu;
    request.period = period;
    request.exclude_user = exclude_.contains("user");
    request.exclude_kernel = exclude_.contains("kernel");
    return request;
  }

 private:
  std::set<std::string> exclude_;
  ibs::Request request_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_REQUEST_ARGUMENTS_H_
