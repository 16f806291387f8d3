#include "pmukit/aie/ct/script.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/ct/action_parser.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::ct {
namespace {

using pmukit::internal::TextFile;

constexpr size_t kMostBytes = 16 << 20;

class ScriptParser {
 public:
  ScriptParser(internal::ScriptSource& source, Script& script)
      : file_(source.file), findings_(source.findings), script_(script) {}

  absl::Status Run() {
    while (const std::optional<std::string_view> line = lines_.Next()) {
      if (line->empty()) continue;
      if (line->front() == '#') {
        if (script_.probes.empty() && !script_.array) script_.array = internal::ArrayIn(*line);
        PMUKIT_RETURN_IF_ERROR(internal::ReadMetadata(*line, file_, lines_, script_.metadata));
      } else if (const absl::Status status = Parse(*line); !status.ok()) {
        return file_.Error(lines_.number(), status.message());
      }
    }
    if (python_line_ != 0) return file_.Error(python_line_, "@blockopen lacks its @blockclose");
    if (script_.probes.empty()) return file_.Error(1, "the script has no probe");
    if (place_ == Place::kAfterHeader) {
      return file_.Error(script_.probes.back().line, "the probe lacks its '{'");
    }
    if (place_ == Place::kInProbe) {
      Warn("the last probe lacks its '}', so the script may be cut off");
    }
    return absl::OkStatus();
  }

 private:
  enum class Place : uint8_t { kOutside, kAfterHeader, kInProbe };

  absl::Status Parse(std::string_view line) {
    if (python_line_ != 0) {
      if (line == "@blockclose") python_line_ = 0;
    } else if (place_ == Place::kOutside) {
      return StartProbe(line);
    } else if (place_ == Place::kAfterHeader) {
      if (line != "{") return absl::InvalidArgumentError("expected '{' on a line of its own");
      place_ = Place::kInProbe;
    } else if (line == "}") {
      place_ = Place::kOutside;
    } else if (line == "@blockopen") {
      python_line_ = lines_.number();
    } else {
      return actions_.Parse(line, script_.probes.back());
    }
    return absl::OkStatus();
  }

  absl::Status StartProbe(std::string_view header) {
    place_ = absl::ConsumeSuffix(&header, "{") ? Place::kInProbe : Place::kAfterHeader;
    PMUKIT_ASSIGN_OR_RETURN(Probe probe,
                            internal::ParseProbeHeader(absl::StripTrailingAsciiWhitespace(header)));
    if (place_ == Place::kInProbe && probe.kind <= Probe::Kind::kEnd) {
      Warn("this '{' becomes part of the probe's key in JSON results; put it on a line of its own");
    }
    probe.line = lines_.number();
    script_.probes.push_back(std::move(probe));
    return absl::OkStatus();
  }

  void Warn(std::string message) {
    findings_.push_back({Finding::Severity::kWarning, lines_.number(), std::move(message)});
  }

  const TextFile& file_;
  std::vector<Finding>& findings_;
  Script& script_;
  pmukit::internal::Lines lines_{file_.text()};
  internal::ActionParser actions_{lines_, findings_};
  Place place_ = Place::kOutside;
  size_t python_line_ = 0;  // Of an open @blockopen.
};

}  // namespace

absl::StatusOr<Script> ParseScript(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(TextFile opened, TextFile::From(std::move(input), kMostBytes));
  const auto source =
      std::make_shared<internal::ScriptSource>(internal::ScriptSource{std::move(opened)});
  Script script = {.name = source->file.name(), .probes = {}, .metadata = {}, .source = source};
  PMUKIT_RETURN_IF_ERROR(ScriptParser(*source, script).Run());
  return script;
}

}  // namespace pmukit::aie::ct
