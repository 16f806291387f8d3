#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ebb/alternatives.h"
#include "pmukit/ebb/registers.h"
#include "pmukit/tools/cli/search.h"
#include "pmukit/tools/ebb/catalog_arguments.h"
#include "pmukit/tools/ebb/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::Table;

class EventsCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"REGEX", "Sought in names, codes and descriptions, in any letter case"},
                  pattern_);
    catalog_.Declare(arguments, ebb::Cpu::kPower9);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const Search matches, SearchFor(pattern_));
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Cpu cpu, catalog_.Cpu());
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Catalog catalog, catalog_.Catalog(cpu, console));
    Table events = {"events",
                    {{"name", "Event"},
                     {"code", "Code"},
                     {"pmc", "PMC"},
                     {"", "Alternatives"},
                     {"description", "Description"},
                     {"alternative_codes", ""}}};
    for (const auto& [name, code, description] : catalog.events()) {
      std::vector<std::string> others;
      for (const ebb::Event other : ebb::internal::AlternativesOf(cpu, {code})) {
        if (other.code != code) others.push_back(Hex(other.code));
      }
      if (!matches(name) && !matches(Hex(code)) && !matches(description) &&
          std::ranges::none_of(others, std::cref(matches))) {
        continue;
      }
      const uint32_t pmc = ebb::EventCode(code).Get<"Pmc">();
      events.rows.push_back(
          {name, Hex(code), pmc == 0 ? Cell() : pmc, others, description, others});
    }
    if (events.rows.empty()) console.Warn({"no event matches"});
    return Document{{{"cpu", "CPU", NameOf(cpu)}}, {std::move(events)}, "events"};
  }

  std::optional<std::string> pattern_;
  CatalogArguments catalog_;
};

}  // namespace

Verb EbbEventsVerb() {
  return {"events", "Search the named events", "--cpu power10 miss",
          std::make_shared<EventsCommand>()};
}

}  // namespace pmukit::cli
