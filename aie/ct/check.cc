#include "pmukit/aie/ct/check.h"

#include <algorithm>
#include <bitset>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct {

namespace {

using internal::kLastController;
using internal::kWordsPerJprobe;
using internal::kWordsPerPage;

constexpr uint64_t kWordsPerController = 65535;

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

std::vector<Span> SortedSpans(const Script& script) {
  std::vector<Span> spans;
  for (const Probe& probe : script.probes) {
    if (probe.places.empty()) spans.push_back({{0, 0}, &probe});
    for (const Range range : probe.places) spans.push_back({range, &probe});
  }
  std::ranges::sort(spans, {}, &Span::key);
  return spans;
}

// A range of places times a length can pass 64 bits.
double WordsOf(const Probe& probe) {
  double places = probe.places.empty() ? 1 : 0;
  for (const Range range : probe.places) places += range.last - range.first + 1.0;
  return places * static_cast<double>(probe.words + (probe.file.empty() ? 0 : kWordsPerJprobe));
}

// `controllers` and `told` are by probe. A pair of probes is reported for the first controller
// only.
void CheckRepeats(const std::vector<Span>& spans, const std::vector<Controllers>& controllers,
                  size_t controller, std::vector<bool>& told, const Script& script,
                  std::vector<Finding>& findings) {
  const Span* farthest = nullptr;
  for (const Span& span : spans) {
    if (!controllers[span.probe - script.probes.data()][controller]) continue;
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
    if (action.variable.empty() || action.item > 0 || names.insert(action.variable).second)
      continue;
    findings.push_back(
        {Finding::Severity::kWarning, action.line,
         absl::StrCat("the probe uses the name ", pmukit::internal::Quoted(action.variable),
                      " again, and a JSON result keeps only the last value")});
    return;
  }
}

// What the compiler accepts of a script's probes, though it loses data.
void CheckProbes(const Script& script, std::vector<Finding>& findings) {
  std::vector<Controllers> controllers;
  std::vector<double> probe_words;
  Controllers used;
  Controllers changes = 1;  // Those whose probes are not the same as the one before has.
  for (const Probe& probe : script.probes) {
    controllers.push_back(ControllersOf(probe));
    if (probe.kind == Probe::Kind::kProfile && (used & controllers.back()).any()) {
      Warn(findings, probe, "a profile probe wipes the probes before it on its controller");
    }
    used |= controllers.back();
    changes |= controllers.back() ^ (controllers.back() << 1);
    probe_words.push_back(WordsOf(probe));
    CheckNames(probe, findings);
    const uint64_t words = probe.words + (probe.file.empty() ? 0 : kWordsPerJprobe);
    if (words > kWordsPerPage) {
      Warn(findings, probe, "the probe takes ", words, " words, so it overflows a page of ",
           kWordsPerPage,
           ", which the compiler does not check; count less, or on more controllers");
    }
  }
  if (!used[0]) {
    Warn(findings, script.probes.front(), "no probe is on uc0, so no result file is written");
  }

  const std::vector<Span> spans = SortedSpans(script);
  std::vector<bool> told(script.probes.size());
  for (size_t controller = 0; controller < used.size(); ++controller) {
    if (!used[controller]) continue;
    double words = 0;
    for (size_t i = 0; i < script.probes.size() && words <= kWordsPerController; ++i) {
      words += controllers[i][controller] ? probe_words[i] : 0;
      if (words > kWordsPerController) {
        Warn(findings, script.probes[i], "the probes of uc", controller, " may take more than ",
             kWordsPerController, " words, which its 16-bit links cannot reach");
      }
    }
    if (changes[controller]) {
      CheckRepeats(spans, controllers, controller, told, script, findings);
    }
  }
}

}  // namespace

std::vector<Finding> Check(const Script& script, const Array& array) {
  std::vector<Finding> findings;
  if (script.source) findings = script.source->findings;
  internal::CheckCounters(script, array, findings);
  CheckProbes(script, findings);
  std::ranges::sort(findings, {}, [](const Finding& one) {
    return std::tie(one.line, one.severity, one.message);
  });
  for (Finding& finding : findings) finding.file = script.name;
  return findings;
}

}  // namespace pmukit::aie::ct
