#include "pmukit/aie/trace/designs/mlir_device.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Quoted;
using Severity = Finding::Severity;

class Runner {
 public:
  Runner(const MlirDevice& device, std::string_view name)
      : device_(device), configuration_(device.array) {
    configuration_.device_name = device.name;
    configuration_.sequence_name = name;
  }

  void operator()(const RegisterWrite& write) {
    raises_events_ |= write.place.offset == TraceRegisters(Module::kInterface).event_generate();
    configuration_.Write(write);
  }

  void operator()(const MlirDevice::BlockWrite& block) {
    const auto global = device_.globals.find(block.global);
    if (global == device_.globals.end()) return;
    if (global->second.empty()) {
      return Add(Severity::kWarning, block.line,
                 absl::StrCat("the words of ", Quoted(block.global),
                              " cannot be read, so this write is left out"));
    }
    configuration_.WriteBlock(block.first, global->second, block.line);
  }

  void operator()(const MlirDevice::StartConfig& start) {
    const auto found = device_.declarations.find(start.declaration);
    if (found != device_.declarations.end()) return Apply(found->second);
    if (device_.raw_configs.contains(start.declaration)) {
      return Add(Severity::kNote, start.line,
                 absl::StrCat("the registers that ", Quoted(start.declaration),
                              " sets by name were not checked"));
    }
    Add(Severity::kError, start.line,
        absl::StrCat("there is no aie.trace named ", Quoted(start.declaration)));
  }

  void Apply(const Declaration& declaration) {
    if (declaration.unplaced)
      configuration_.unplaced.emplace(declaration.site.tile, *declaration.unplaced);
    configuration_.checks_packet_ids = false;
    for (const RegisterWrite& write : declaration.writes) configuration_.Write(write);
    if (!applied_.insert(&declaration).second) return;
    std::ranges::copy(declaration.findings, std::back_inserter(configuration_.findings));
    // The compiler raises one line to start and one to stop: the first that the device declares.
    if (declaration.start_line && (!starter_ || declaration.line < starter_->line))
      starter_ = &declaration;
    if (declaration.stop_line && (!stopper_ || declaration.line < stopper_->line))
      stopper_ = &declaration;
  }

  void Add(Severity severity, size_t line, std::string message) {
    configuration_.findings.push_back({severity, line, std::move(message)});
  }

  Configuration Finish(std::optional<int> host_column) {
    if (host_column || !raises_events_) {
      if (starter_ != nullptr)
        Trigger(host_column.value_or(0), true, *starter_->start_line, starter_->line);
      if (stopper_ != nullptr)
        Trigger(host_column.value_or(0), false, *stopper_->stop_line, stopper_->line);
    }
    if (!host_column && !raises_events_ && starter_ != nullptr) {
      Add(Severity::kNote, starter_->line,
          "the sequence has no aie.trace.host_config, which the compiler needs to route and start "
          "the trace");
    }
    // The compiler routes what is declared, so only a lowered design shows all its routes.
    if (applied_.empty() && !configuration_.units().empty() && device_.has_flows) {
      configuration_.unrouted.insert(configuration_.units().begin(), configuration_.units().end());
      std::erase_if(configuration_.unrouted,
                    [&](Site site) { return device_.routed.contains(site); });
    }
    return std::move(configuration_);
  }

 private:
  void Trigger(int column, bool starts, int broadcast_line, size_t line) {
    for (const RegisterWrite& write :
         TriggerWrites(device_.array.device, column, starts, broadcast_line, line)) {
      configuration_.Write(write);
    }
  }

  const MlirDevice& device_;
  Configuration configuration_;
  std::set<const Declaration*> applied_;
  const Declaration* starter_ = nullptr;
  const Declaration* stopper_ = nullptr;
  bool raises_events_ = false;
};

}  // namespace

bool MlirDevice::Declare(std::string_view symbol, Declaration declaration) {
  if (declarations.contains(symbol)) return false;
  if (declaration.packet_id >= 0) {
    const auto [owner, is_new] = packet_ids.try_emplace(*declaration.packet_id, symbol);
    if (!is_new && declarations.at(owner->second).site != declaration.site) {
      declaration.findings.push_back(
          {Severity::kError, declaration.line,
           absl::StrCat(Quoted(symbol), " has the same packet id as ", Quoted(owner->second), ", ",
                        owner->first,
                        "; the compiler refuses that, so give each its own, or none")});
    }
  }
  declarations.emplace(symbol, std::move(declaration));
  return true;
}

std::vector<Configuration> MlirDevice::Run() const {
  std::vector<Configuration> configurations;
  std::set<Site> set_up;
  const auto keep = [&](Configuration configuration) {
    set_up.insert(configuration.units().begin(), configuration.units().end());
    if (configuration.units().empty() && configuration.findings.empty() &&
        configuration.slices.empty())
      return;
    configurations.push_back(std::move(configuration));
  };
  for (const Sequence& sequence : sequences) {
    Runner runner(*this, sequence.name);
    // Without a slice of its own, its writes are copies of those of the sequences that it runs.
    const bool traces = sequence.slices.empty() ||
                        std::ranges::any_of(sequence.slices, [&](const SliceOwner& slice) {
                          return slice.device_name == name && slice.sequence_name == sequence.name;
                        });
    for (size_t i = 0; traces && i < sequence.steps.size(); ++i)
      std::visit(runner, sequence.steps[i]);
    Configuration configuration = runner.Finish(sequence.host_column);
    configuration.slices = sequence.slices;
    configuration.is_called = sequence.is_called;
    keep(std::move(configuration));
  }
  std::multimap<size_t, std::pair<std::string_view, const Declaration*>> unused;  // By line.
  for (const auto& [symbol, declaration] : declarations) {
    if (!set_up.contains(declaration.site))
      unused.insert({declaration.line, {symbol, &declaration}});
  }
  Runner runner(*this, "");
  for (const auto& [line, entry] : unused) {
    runner.Apply(*entry.second);
    runner.Add(Severity::kError, line,
               absl::StrCat("no aie.trace.start_config applies ", Quoted(entry.first),
                            ", so its trace will be empty"));
  }
  keep(runner.Finish(0));
  return configurations;
}

}  // namespace pmukit::aie::trace::internal
