#include "pmukit/aie/trace/designs/design_reader.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/meaning.h"
#include "pmukit/aie/trace/designs/readers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie::trace {
namespace {

using internal::Configuration;
using internal::Site;
using internal::SliceOwner;
using pmukit::internal::Quoted;
using pmukit::internal::RawInput;
using pmukit::internal::TextFile;
using Configurations = std::vector<Configuration>;
using Chosen = std::vector<const Configuration*>;

constexpr size_t kMostBytes = 256 << 20;
constexpr size_t kMostJsonBytes = 32 << 20;
constexpr size_t kMostUnits = 8192;
constexpr size_t kMostWarnings = 20;
constexpr std::string_view kNoUnit =
    "it sets up no trace unit; give a design with aie.trace, or the build's "
    "input_with_addresses.mlir or insts.bin";

absl::Status TooManyUnits(const std::string& file) {
  return absl::InvalidArgumentError(
      absl::StrCat(file, ": sets up more than the limit of ", kMostUnits, " units"));
}

// As words, or as the hex text of older builds, which may have a title or comments.
bool IsInstructions(std::string_view bytes) {
  static constexpr LazyRE2 kHexWord = {
      R"((?:^\x{feff}?|[\r\n])(?:\s*(?:0x)?[[:xdigit:]]{8}(?:[\s,]|(?:#|//)[^\r\n]*)+){2})"};
  const std::string_view start = bytes.substr(0, 1024);
  const bool is_utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return (absl::StrContains(start, '\0') && !is_utf16) || RE2::PartialMatch(start, *kHexWord);
}

absl::StatusOr<Configurations> ReadAnyForm(Input source, const internal::GivenDevice& given) {
  PMUKIT_ASSIGN_OR_RETURN(RawInput input, RawInput::Whole(std::move(source), kMostBytes));
  if (const std::string_view bytes = input.contents().value_or(""); bytes.size() <= kMostBytes) {
    if (bytes.starts_with("\177ELF")) return internal::ReadElf(input.name(), bytes, given);
    if (IsInstructions(bytes)) {
      PMUKIT_ASSIGN_OR_RETURN(const Buffer buffer, Buffer::Open(std::move(input)));
      return internal::ReadInstructions(buffer, given);
    }
  }
  PMUKIT_ASSIGN_OR_RETURN(const TextFile file, TextFile::From(std::move(input), kMostBytes));
  // MLIR can have a brace at the start of a line too, but never before a quoted key.
  static constexpr LazyRE2 kFirstKey = {R"(\[?\s*\{\s*"[^"]*"\s*:)"};
  const std::optional<size_t> start = pmukit::internal::StartOfJson(file.text());
  std::string_view json = file.text().substr(start.value_or(0));
  if (!start || !RE2::Consume(&json, *kFirstKey)) return internal::ReadMlir(file, given);
  if (file.text().size() > kMostJsonBytes)
    return file.Error(1, "this JSON is larger than the limit of 32 MiB");
  PMUKIT_ASSIGN_OR_RETURN(Configuration configuration,
                          internal::ReadXdpConfig(file, *start, given));
  return Configurations{std::move(configuration)};
}

// Of a configuration, or of the owner of a slice.
std::string NameOf(const auto& named) {
  const auto& [device, sequence] = std::tie(named.device_name, named.sequence_name);
  return absl::StrCat(device, device.empty() || sequence.empty() ? "" : ":", sequence);
}

std::string NamesOf(const Chosen& configurations) {
  std::vector<std::string> names;
  for (const Configuration* configuration : configurations)
    names.push_back(Quoted(NameOf(*configuration)));
  return internal::Listed(names);
}

bool Owns(const Configuration& configuration, const SliceOwner& slice) {
  return configuration.device_name == slice.device_name &&
         configuration.sequence_name == slice.sequence_name;
}

absl::StatusOr<Configurations> ReadAll(Input input, const DesignOptions& options) {
  const std::string name = input.name();
  const internal::GivenDevice given = {options.array, options.device};
  if (const std::optional<Array> array = given.InPlaceOf({}))
    PMUKIT_RETURN_IF_ERROR(internal::CheckArray(*array));
  PMUKIT_ASSIGN_OR_RETURN(Configurations all, ReadAnyForm(std::move(input), given));
  size_t units = 0;
  for (const Configuration& configuration : all) units += configuration.units().size();
  if (units > kMostUnits) return TooManyUnits(name);
  return all;
}

// Those that the option names, with those that they dispatch.
absl::StatusOr<Chosen> Choose(const Configurations& all, const DesignOptions& options,
                              const std::string& file) {
  Chosen known;
  for (const Configuration& one : all) known.push_back(&one);
  if (!options.sequence || all.empty()) return known;
  const std::string_view wanted = absl::StripPrefix(*options.sequence, "@");
  const auto is_named = [&](const Configuration& one) {
    return one.sequence_name == wanted || one.device_name == wanted || NameOf(one) == wanted;
  };
  std::set<std::string> dispatched;
  for (const Configuration& one : all) {
    for (size_t i = 0; i < one.slices.size() && is_named(one); ++i)
      dispatched.insert(NameOf(one.slices[i]));
  }
  Chosen chosen = known;
  std::erase_if(chosen, [&](const Configuration* one) {
    return !is_named(*one) && !dispatched.contains(NameOf(*one));
  });
  if (!chosen.empty()) return chosen;
  return absl::NotFoundError(absl::StrCat(file, ": no sequence or device named ", Quoted(wanted),
                                          " sets up a trace; these do: ", NamesOf(known)));
}

// The sequence whose slices divide the buffer: a chosen one, or else one that runs a chosen one.
// Null if there is none.
absl::StatusOr<const Configuration*> DispatcherOf(const Configurations& all, const Chosen& chosen,
                                                  const std::string& file) {
  Chosen found = chosen;
  std::erase_if(found, [](const Configuration* one) { return one->slices.empty(); });
  if (!std::ranges::all_of(found, &Configuration::is_called)) {
    std::erase_if(found, [](const Configuration* one) { return one->is_called; });
  }
  if (found.empty()) {
    std::set<std::string> names;
    for (const Configuration* one : chosen) names.insert(NameOf(*one));
    const auto is_chosen = [&](const SliceOwner& slice) { return names.contains(NameOf(slice)); };
    for (const Configuration& one : all) {
      if (!one.is_called && std::ranges::any_of(one.slices, is_chosen)) found.push_back(&one);
    }
  }
  if (found.empty()) return nullptr;
  if (std::ranges::all_of(
          found, [&](const Configuration* one) { return one->slices == found.front()->slices; }))
    return found.front();
  return absl::InvalidArgumentError(absl::StrCat(file,
                                                 ": its sequences divide the buffer in different "
                                                 "ways; choose the one that ran with --sequence: ",
                                                 NamesOf(found)));
}

// Leaves in `chosen` only the dispatcher and the sequences that have a slice.
absl::Status AddSlices(const Configurations& all, const Configuration& dispatcher, Chosen& chosen,
                       Design& design) {
  Chosen used = {&dispatcher};
  std::map<std::string, int> times;
  design.array = dispatcher.array();
  for (const SliceOwner& owner : dispatcher.slices) {
    const int time = ++times[NameOf(owner)];
    const auto found =
        std::ranges::find_if(chosen, [&](const Configuration* one) { return Owns(*one, owner); });
    Slice& slice = design.slices.emplace_back(
        Slice{.name = absl::StrCat(NameOf(owner), time == 1 ? "" : absl::StrCat(" #", time)),
              .start = owner.start,
              .end = owner.end,
              .is_chosen = found != chosen.end() || std::ranges::count(chosen, &dispatcher) > 0});
    const auto writer =
        std::ranges::find_if(all, [&](const Configuration& one) { return Owns(one, owner); });
    if (owner.may_double && writer != all.end()) slice.units_to_spread = writer->units().size();
    if (found == chosen.end()) continue;
    if (time == 1) used.push_back(*found);
    for (const Site site : (*found)->units()) {
      slice.units.emplace_back(internal::SetupAt(**found, site)).slice = slice.name;
      design.units.push_back(slice.units.back());
    }
    if (design.units.size() > kMostUnits) return TooManyUnits(design.name);
  }
  chosen = std::move(used);
  return absl::OkStatus();
}

absl::Status JoinUnits(const Chosen& chosen, Design& design) {
  std::map<Site, size_t> numbers;
  for (const Configuration* configuration : chosen) {
    for (const Site site : configuration->units()) {
      const UnitSetup setup = internal::SetupAt(*configuration, site);
      if (design.units.empty()) design.array = configuration->array();
      design.has_physical_columns = configuration->has_physical_columns;
      const auto [number, is_new] = numbers.try_emplace(site, design.units.size());
      if (is_new) design.units.push_back(setup);
      const UnitSetup& first = design.units[number->second];
      if (first.events == setup.events && first.mode == setup.mode &&
          design.array.device == configuration->array().device) {
        continue;
      }
      return absl::InvalidArgumentError(absl::StrCat(
          design.name, ": its runtime sequences differ on ", configuration->NameOf(site),
          "; choose the one that ran with --sequence: ", NamesOf(chosen)));
    }
  }
  return absl::OkStatus();
}

std::vector<Finding> FindingsOf(const Chosen& configurations, const std::string& file) {
  std::vector<Finding> findings;
  for (const Configuration* configuration : configurations) {
    std::ranges::move(internal::Check(*configuration), std::back_inserter(findings));
  }
  if (std::ranges::all_of(configurations,
                          [](const Configuration* one) { return one->units().empty(); })) {
    findings.push_back({Finding::Severity::kError, 1, std::string(kNoUnit)});
  }
  // Sequences that share a declaration share its findings.
  std::set<std::pair<size_t, std::string>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    return !seen.emplace(finding.line, finding.message).second;
  });
  std::ranges::stable_sort(findings, {}, &Finding::line);
  for (Finding& finding : findings) finding.file = file;
  return findings;
}

std::vector<std::string> WarningsOf(const Chosen& configurations, const std::string& file) {
  std::vector<std::string> warnings;
  for (const Configuration* configuration : configurations) {
    for (const Finding& finding : configuration->findings) {
      if (finding.severity == Finding::Severity::kNote || warnings.size() == kMostWarnings)
        continue;
      std::string warning = absl::StrCat(file, ":", finding.line, ": ", finding.message);
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

}  // namespace

absl::StatusOr<Design> ReadDesign(Input input, const DesignOptions& options) {
  Design design = {.name = input.name(), .array = {}};
  PMUKIT_ASSIGN_OR_RETURN(const Configurations all, ReadAll(std::move(input), options));
  PMUKIT_ASSIGN_OR_RETURN(Chosen configurations, Choose(all, options, design.name));
  PMUKIT_ASSIGN_OR_RETURN(const Configuration* const dispatcher,
                          DispatcherOf(all, configurations, design.name));
  PMUKIT_RETURN_IF_ERROR(dispatcher != nullptr ? AddSlices(all, *dispatcher, configurations, design)
                                               : JoinUnits(configurations, design));
  design.warnings = WarningsOf(configurations, design.name);
  if (design.units.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(design.name, ": ", kNoUnit,
                                                   design.warnings.empty() ? "" : ". ",
                                                   internal::Listed(design.warnings)));
  }
  design.findings = FindingsOf(configurations, design.name);
  return design;
}

absl::StatusOr<std::vector<Finding>> CheckDesign(Input input, const DesignOptions& options) {
  const std::string name = input.name();
  PMUKIT_ASSIGN_OR_RETURN(const Configurations all, ReadAll(std::move(input), options));
  PMUKIT_ASSIGN_OR_RETURN(const Chosen configurations, Choose(all, options, name));
  return FindingsOf(configurations, name);
}

}  // namespace pmukit::aie::trace
