#include "pmukit/aie/runtime_config.h"

#include <optional>
#include <utility>

#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::internal {
namespace {

using pmukit::internal::Quoted;

constexpr std::pair<std::string_view, std::string RuntimeSets::*> kKeys[] = {
    {"interface_tile", &RuntimeSets::interface_tile},
    {"aie_tile", &RuntimeSets::aie_tile},
    {"mem_tile", &RuntimeSets::mem_tile},
    {"memory_tile_input_ports", &RuntimeSets::memory_tile_input_ports},
};

// What "profile_runs": "compute_io_bound" stands for.
std::vector<RuntimeSets> ComputeAndEachChannel() {
  return {{.interface_tile = "detailed_ddr_read_bandwidth:0", .aie_tile = "compute_io_bound"},
          {.interface_tile = "detailed_ddr_read_bandwidth:1"},
          {.interface_tile = "detailed_ddr_write_bandwidth:0"},
          {.interface_tile = "detailed_ddr_write_bandwidth:1"}};
}

class ConfigReader final : public pmukit::internal::JsonVisitor {
 public:
  bool Open(int depth, std::string_view key) override {
    if (depth == 1) in_trace_ = key == "event_trace";
    if (depth == 0 || in_trace_ || (depth == 1 && key == "control_instrumentation") ||
        (depth == 2 && key == "profile_runs")) {
      return true;
    }
    if (depth != 3 || !key.empty()) return Refuse(key);
    config.runs.emplace_back();
    return true;
  }

  bool Close(int /*depth*/) override { return true; }

  bool Value(int depth, std::string_view key, const Scalar& value) override {
    if (depth < 2) return Refuse(key);
    if (in_trace_ || key == "start_inference") return true;
    if (depth == 2 && key == "profile_runs" && value.text) {
      if (value.text == "compute_io_bound") config.runs = ComputeAndEachChannel();
      return !config.runs.empty() || value.text->empty() ||
             Stop("profile_runs is a list, or compute_io_bound, not " + Quoted(*value.text));
    }
    for (const auto& [name, member] : kKeys) {
      if (name != key || !value.text || depth == 3) continue;
      (depth == 2 ? config.sets : config.runs.back()).*member = *value.text;
      return true;
    }
    return Refuse(key.empty() ? "profile_runs" : key);
  }

  RuntimeConfig config;

 private:
  bool Refuse(std::string_view key) {
    return Stop(
        Quoted(key) +
        R"( cannot be planned; give {"control_instrumentation": {"interface_tile": "SET"}}, )"
        R"(perhaps with "aie_tile", "mem_tile" or a list "profile_runs" of such objects)");
  }

  bool in_trace_ = false;  // The settings of another plugin.
};

}  // namespace

absl::StatusOr<RuntimeConfig> ParseRuntimeConfig(std::string_view json) {
  ConfigReader reader;
  if (const std::optional<std::string> cause = reader.Walk(json)) {
    return absl::InvalidArgumentError(*cause);
  }
  return std::move(reader.config);
}

}  // namespace pmukit::aie::internal
