#include "pmukit/aie/runtime_config.h"

#include <optional>
#include <utility>

#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::internal {
namespace {

using pmukit::internal::Quoted;

class ConfigReader final : public pmukit::internal::JsonVisitor {
 public:
  bool Open(int depth, std::string_view key) override {
    if (depth == 1) in_trace_ = key == "event_trace";
    if (depth == 0 || in_trace_ || (depth == 1 && key == "control_instrumentation")) return true;
    return Refuse(key);
  }

  bool Close(int /*depth*/) override { return true; }

  bool Value(int depth, std::string_view key, const Scalar& value) override {
    if (depth < 2) return Refuse(key);
    if (in_trace_ || key == "start_inference") return true;
    if (value.text && (key == "interface_tile" || key == "aie_tile")) {
      (key == "aie_tile" ? config.aie_tile : config.interface_tile) = *value.text;
      return true;
    }
    const bool of_memory_tile = key == "mem_tile" || key == "memory_tile_input_ports";
    return (of_memory_tile && (value.text == "" || value.text == "off")) || Refuse(key);
  }

  RuntimeConfig config;

 private:
  bool Refuse(std::string_view key) {
    return Stop(Quoted(key) +
                R"( cannot be planned; give {"control_instrumentation": {"interface_tile": "SET", )"
                R"("aie_tile": "SET"}}, or one of the two)");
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
