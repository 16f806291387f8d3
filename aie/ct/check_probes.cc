// What the compiler accepts of a script's probes, though it loses data.

#include <algorithm>
#include <bitset>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct::internal {
namespace {

constexpr uint64_t kWordsPerPage = 1020;  // After the page's header.
constexpr uint64_t kWordsPerController = 65535;
constexpr uint64_t kWordsPerJprobe = 3;

using Controllers = std::bitset<kLastController + 1>;

Controllers ControllersOf(const Probe& probe) {
  Controllers controllers;
  for (const auto [first, last] : probe.controllers) {
    controllers |= ~Controllers() >> (kLastController - (last - first)) << first;
  }
  return controllers;
}

void Warn(std::vector<Finding>& findings, const Probe& probe, const auto&... parts) {
  findings.push_back({Finding::Severity::kWarning, probe.line, absl::StrCat(parts...)});
}

struct Span {
  Range places;
  const Probe* probe;

  auto key() const { return std::tie(probe->kind, probe->file, places.first, probe->line); }
};

// `spans` are those of one controller. A pair of probes is reported for the first controller only.
void CheckRepeats(std::vector<Span>& spans, size_t controller, std::vector<bool>& told,
                  const Script& script, std::vector<Finding>& findings) {
  std::ranges::sort(spans, {}, &Span::key);
  const Span* farthest = nullptr;
  for (const Span& span : spans) {
    const bool same = farthest != nullptr && farthest->probe->kind == span.probe->kind &&
                      farthest->probe->file == span.probe->file;
    if (same && span.places.first <= farthest->places.last) {
      const auto [earlier, later] = std::minmax(span.probe, farthest->probe);
      if (!told[later - script.probes.data()]) {
        Warn(findings, *later, "on uc", controller, ", this probes a place",
             span.probe->places.empty() ? "" : absl::StrCat(" (", span.places.first, ")"), " twice",
             earlier == later ? ""
                              : absl::StrCat(", so the actions of the probe on line ",
                                             earlier->line, " are lost there"));
      }
      told[later - script.probes.data()] = true;
    }
    if (!same || span.places.last > farthest->places.last) farthest = &span;
  }
}

void CheckNames(const Probe& probe, std::vector<Finding>& findings) {
  absl::flat_hash_set<std::string_view> names;
  names.reserve(probe.kind == Probe::Kind::kBegin ? 0 : probe.actions.size());
  for (const Action& action : probe.actions) {
    if (action.variable.empty() || names.insert(action.variable).second) continue;
    findings.push_back(
        {Finding::Severity::kWarning, action.line,
         absl::StrCat("the probe uses the name ", pmukit::internal::Quoted(action.variable),
                      " again, and a JSON result keeps only the last value")});
    return;
  }
}

}  // namespace

void CheckProbes(const Script& script, std::vector<Finding>& findings) {
  std::vector<Controllers> controllers;
  Controllers used;
  for (const Probe& probe : script.probes) {
    controllers.push_back(ControllersOf(probe));
    if (probe.kind == Probe::Kind::kProfile && (used & controllers.back()).any()) {
      Warn(findings, probe, "a profile probe wipes the probes before it on its controller");
    }
    used |= controllers.back();
    CheckNames(probe, findings);
    const uint64_t words = probe.words + (probe.file.empty() ? 0 : kWordsPerJprobe);
    if (words > kWordsPerPage) {
      Warn(findings, probe, "the probe takes ", words, " words, so it overflows a page of ",
           kWordsPerPage, ", which the compiler does not check");
    }
  }
  if (!used[0]) {
    Warn(findings, script.probes.front(), "no probe is on uc0, so no result file is written");
  }

  std::vector<Span> spans;
  std::vector<bool> told(script.probes.size());
  for (size_t controller = 0; controller < used.size(); ++controller) {
    if (!used[controller]) continue;
    spans.clear();
    double words = 0;  // A range of places times a length can pass 64 bits.
    for (const Probe& probe : script.probes) {
      if (!controllers[&probe - script.probes.data()][controller]) continue;
      double places = probe.places.empty() ? 1 : 0;
      if (probe.places.empty()) spans.push_back({{0, 0}, &probe});
      for (const Range range : probe.places) {
        spans.push_back({range, &probe});
        places += range.last - range.first + 1.0;
      }
      const bool fitted = words <= kWordsPerController;
      words +=
          places * static_cast<double>(probe.words + (probe.file.empty() ? 0 : kWordsPerJprobe));
      if (fitted && words > kWordsPerController) {
        Warn(findings, probe, "the probes of uc", controller, " may take more than ",
             kWordsPerController, " words, which its 16-bit links cannot reach");
      }
    }
    CheckRepeats(spans, controller, told, script, findings);
  }
}

}  // namespace pmukit::aie::ct::internal
