#include "pmukit/aie/trace/design_reader.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/trace/arrays.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/configuration.h"
#include "pmukit/aie/trace/meaning.h"
#include "pmukit/aie/trace/readers.h"
#include "pmukit/aie/trace/wording.h"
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
using pmukit::internal::Quoted;
using pmukit::internal::RawInput;
using pmukit::internal::TextFile;
using Configurations = std::vector<Configuration>;

constexpr size_t kMostBytes = 256 << 20;
constexpr size_t kMostJsonBytes = 32 << 20;
constexpr size_t kMostUnits = 8192;
constexpr size_t kMostWarnings = 20;
constexpr std::string_view kNoUnit =
    "it sets up no trace unit; give a design with aie.trace, or the build's "
    "input_with_addresses.mlir or insts.bin";

// As words, or as the hex text of older builds.
bool IsInstructions(std::string_view bytes) {
  static constexpr LazyRE2 kHexWord = {
      R"((?:\x{feff})?\s*(?:0x)?[[:xdigit:]]{8}\s+(?:0x)?[[:xdigit:]]{8}\s)"};
  std::string_view start = bytes.substr(0, 1024);
  const bool is_utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return (absl::StrContains(start, '\0') && !is_utf16) || RE2::Consume(&start, *kHexWord);
}

absl::StatusOr<Configurations> ReadAnyForm(Input given, const std::optional<Array>& array) {
  PMUKIT_ASSIGN_OR_RETURN(RawInput input, RawInput::Whole(std::move(given), kMostBytes));
  Configurations one;
  if (const std::string_view bytes = input.contents().value_or("");
      bytes.size() <= kMostBytes && IsInstructions(bytes)) {
    PMUKIT_ASSIGN_OR_RETURN(const Buffer buffer, Buffer::Open(std::move(input)));
    PMUKIT_ASSIGN_OR_RETURN(Configuration configuration, internal::ReadInstructions(buffer, array));
    one.push_back(std::move(configuration));
    return one;
  }
  PMUKIT_ASSIGN_OR_RETURN(const TextFile file, TextFile::From(std::move(input), kMostBytes));
  // MLIR can have a brace at the start of a line too, but never before a quoted key.
  static constexpr LazyRE2 kFirstKey = {R"(\[?\s*\{\s*"[^"]*"\s*:)"};
  const std::optional<size_t> start = pmukit::internal::StartOfJson(file.text());
  std::string_view json = file.text().substr(start.value_or(0));
  if (!start || !RE2::Consume(&json, *kFirstKey)) return internal::ReadMlir(file, array);
  if (file.text().size() > kMostJsonBytes)
    return file.Error(1, "this JSON is larger than the limit of 32 MiB");
  PMUKIT_ASSIGN_OR_RETURN(
      Configuration configuration,
      internal::ReadXdpConfig(file, *start, array ? std::optional(array->device) : std::nullopt));
  one.push_back(std::move(configuration));
  return one;
}

std::string NameOf(const Configuration& configuration) {
  const auto& [device, sequence] = std::tie(configuration.device_name, configuration.sequence_name);
  return absl::StrCat(device, device.empty() || sequence.empty() ? "" : ":", sequence);
}

std::string NamesOf(const Configurations& configurations) {
  std::vector<std::string> names;
  for (const Configuration& configuration : configurations)
    names.push_back(Quoted(NameOf(configuration)));
  return internal::Listed(names);
}

absl::StatusOr<Configurations> ReadChosen(Input input, const DesignOptions& options) {
  const std::string name = input.name();
  if (options.array) PMUKIT_RETURN_IF_ERROR(internal::CheckArray(*options.array));
  PMUKIT_ASSIGN_OR_RETURN(Configurations all, ReadAnyForm(std::move(input), options.array));
  size_t units = 0;
  for (const Configuration& configuration : all) units += configuration.units().size();
  if (units > kMostUnits) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, ": sets up more than the limit of ", kMostUnits, " units"));
  }
  if (!options.sequence || all.empty()) return all;
  const std::string_view wanted = absl::StripPrefix(*options.sequence, "@");
  const std::string known = NamesOf(all);
  std::erase_if(all, [&](const Configuration& one) {
    return one.sequence_name != wanted && one.device_name != wanted && NameOf(one) != wanted;
  });
  if (!all.empty()) return all;
  return absl::NotFoundError(absl::StrCat(name, ": no sequence or device named ", Quoted(wanted),
                                          " sets up a trace; these do: ", known));
}

std::vector<Finding> FindingsOf(const Configurations& configurations, const std::string& file) {
  std::vector<Finding> findings;
  for (const Configuration& configuration : configurations) {
    std::ranges::move(internal::Check(configuration), std::back_inserter(findings));
  }
  if (std::ranges::all_of(configurations,
                          [](const Configuration& one) { return one.units().empty(); })) {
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

std::vector<std::string> WarningsOf(const Configurations& configurations, const std::string& file) {
  std::vector<std::string> warnings;
  for (const Configuration& configuration : configurations) {
    for (const Finding& finding : configuration.findings) {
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
  PMUKIT_ASSIGN_OR_RETURN(const Configurations configurations,
                          ReadChosen(std::move(input), options));
  std::map<Site, size_t> numbers;
  for (const Configuration& configuration : configurations) {
    for (const Site site : configuration.units()) {
      const UnitSetup setup = internal::SetupAt(configuration, site);
      if (design.units.empty()) design.array = configuration.array();
      const auto [number, is_new] = numbers.try_emplace(site, design.units.size());
      if (is_new) design.units.push_back(setup);
      const UnitSetup& first = design.units[number->second];
      if (first.events == setup.events && first.mode == setup.mode &&
          design.array.device == configuration.array().device) {
        continue;
      }
      return absl::InvalidArgumentError(
          absl::StrCat(design.name, ": its runtime sequences differ on ",
                       internal::UnitName(site.tile, site.module),
                       "; choose the one that ran with --sequence: ", NamesOf(configurations)));
    }
  }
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
  PMUKIT_ASSIGN_OR_RETURN(const Configurations configurations,
                          ReadChosen(std::move(input), options));
  return FindingsOf(configurations, name);
}

}  // namespace pmukit::aie::trace
