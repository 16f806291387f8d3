#include "pmukit/aie/trace/designs/declaration.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/designs/module_writer.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::FindEvent;
using aie::internal::ParseEvent;
using pmukit::internal::Quoted;
using Severity = Finding::Severity;

constexpr std::string_view kPrefix = "aie.trace.";
constexpr size_t kMostOps = 64;
constexpr size_t kMostFindings = 4;

struct Op {
  Token name;                    // Without the prefix.
  std::vector<Token> arguments;  // The last word of each <...>, and the words between them.
  Attributes attributes;
};

Op ReadOp(const Token& name, Tokens& tokens) {
  Op op = {{name.kind, name.text.substr(kPrefix.size()), name.line}, {}, {}};
  const auto take_bracket = [&] {
    const std::vector<Token> inside = tokens.TakeList('<', '>');
    if (!inside.empty()) op.arguments.push_back(inside.back());
  };
  take_bracket();
  if (op.name.Is("combo_event")) take_bracket();
  if ((op.name.Is("mode") || op.name.Is("combo_event")) &&
      tokens.Peek().kind != Token::Kind::kSign) {
    op.arguments.push_back(tokens.Next());
    take_bracket();
  }
  op.attributes = tokens.TakeAttributes();
  return op;
}

std::optional<int> IndexOf(const Token& token, std::span<const std::string_view> names) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return token.Is(name); });
  return found == names.end() ? std::nullopt : std::optional<int>(found - names.begin());
}

// Of a number that must be small; any other is -1, which fits nowhere.
int Small(std::optional<int64_t> number) { return number >= 0 && number < 256 ? *number : -1; }

class Lowering {
 public:
  Lowering(Device device, Declaration& declaration)
      : device_(device), declaration_(declaration), writer_(device, declaration.site) {
    writer_.SetLine(declaration.line);
    writer_.SetPacketType(kMlirPacketTypes[static_cast<size_t>(module())].number);
  }

  void Lower(const Op& op) {
    line_ = op.name.line;
    writer_.SetLine(line_);
    const bool did_fit = writer_.all_fit();
    if (!LowerKnown(op) || (did_fit && !writer_.all_fit())) {
      Add(Severity::kError, absl::StrCat("cannot read this aie.trace.", op.name.text,
                                         ": a part is missing, misspelt or out of range"));
    }
  }

  void Finish() {
    if (declaration_.start_line) writer_.SetTimerReset(BroadcastEvent(*declaration_.start_line));
    declaration_.writes = writer_.writes();
  }

 private:
  Module module() const { return declaration_.site.module; }
  int BroadcastEvent(int line) const {
    return aie::internal::FactsOf(device_, module()).broadcast0 + line;
  }
  bool is_full() const { return declaration_.findings.size() == kMostFindings; }

  void Add(Severity severity, std::string_view message) {
    if (is_full()) return;
    declaration_.findings.push_back(
        {severity, line_,
         absl::StrCat(UnitName(declaration_.site.tile, module(), declaration_.unplaced), ": ",
                      message)});
  }

  int EventOf(const Token& name) {
    if (is_full()) return FindEvent(device_, module(), name.text).value_or(0);
    const absl::StatusOr<int> event = ParseEvent(device_, module(), name.text);
    if (!event.ok()) Add(Severity::kError, event.status().message());
    return event.value_or(0);
  }

  // False if the op is malformed.
  bool LowerKnown(const Op& op) {
    const Token first = op.arguments.empty() ? Token() : op.arguments.front();
    if (op.name.Is("event")) return LowerEvent(first);
    if (op.name.Is("port")) return LowerPort(Small(first.Number()), op.attributes);
    if (op.name.Is("start") || op.name.Is("stop"))
      return LowerTrigger(op.name.Is("start"), op.attributes);
    if (op.name.Is("edge_event")) return LowerEdge(Small(first.Number()), op.attributes);
    if (op.name.Is("combo_event")) return LowerCombo(op.arguments);
    if (op.name.Is("mode")) {
      writer_.SetMode(IndexOf(first, kMlirModes).value_or(-1));
    } else if (op.name.Is("packet")) {
      if (op.attributes.Find("id")) {
        writer_.SetPacketId(declaration_.packet_id.emplace(Small(op.attributes.Number("id"))));
      }
      const std::optional<Token> type = op.attributes.Find("type");
      if (type && !type->Is(kMlirPacketTypes[static_cast<size_t>(module())].name)) {
        Add(Severity::kWarning,
            absl::StrCat("the packet type ", Quoted(type->text), " is not this module's"));
      }
    } else {
      Add(Severity::kWarning, absl::StrCat(Quoted(absl::StrCat(kPrefix, op.name.text)),
                                           " is not known, and was skipped"));
    }
    return true;
  }

  bool LowerEvent(const Token& name) {
    const int position = positions_++;
    if (name.kind == Token::Kind::kEnd) return false;
    if (position < kPositions) writer_.SetEvent(position, EventOf(name));
    if (position == kPositions) Add(Severity::kError, "a unit traces at most 8 events");
    return true;
  }

  bool LowerPort(int slot, const Attributes& attributes) {
    constexpr std::string_view kDirections[] = {"MM2S", "S2MM"};
    const std::optional<int> master =
        IndexOf(attributes.Find("direction").value_or(Token()), kDirections);
    const std::optional<Token> bundle = attributes.Find("port");
    const int channel = Small(attributes.Number("channel"));
    if (!master || !bundle || slot < 0 || channel < 0) return false;
    if (const auto port = FindPort(device_, module(), bundle->text, channel, master == 1)) {
      writer_.SetPort(slot, *port);
      if (!slots_.insert(slot).second)
        Add(Severity::kError, absl::StrCat("port slot ", slot, " is set twice"));
      if (const auto [own, number] = SwitchBundleOf(device_, module(), *port); !bundle->Is(own)) {
        Add(Severity::kWarning,
            absl::StrCat("mlir-aie may know this port only as port=", own, " channel=", number));
      }
    } else {
      Add(Severity::kError,
          absl::StrCat("the module has no port ", Quoted(bundle->text), " of channel ", channel));
    }
    return true;
  }

  bool LowerTrigger(bool starts, const Attributes& attributes) {
    int event = 0;
    if (const std::optional<Token> name = attributes.Find("event")) {
      event = EventOf(*name);
    } else if (const int line = Small(attributes.Number("broadcast"));
               line >= 0 && line < kBroadcastLines) {
      (starts ? declaration_.start_line : declaration_.stop_line) = line;
      event = BroadcastEvent(line);
    } else {
      return false;
    }
    starts ? writer_.SetStart(event) : writer_.SetStop(event);
    return true;
  }

  bool LowerEdge(int edge, const Attributes& attributes) {
    constexpr std::string_view kTriggers[] = {"RISING", "FALLING", "BOTH"};
    const std::optional<int> trigger =
        IndexOf(attributes.Find("trigger").value_or(Token()), kTriggers);
    const std::optional<Token> event = attributes.Find("event");
    if (trigger && event) writer_.SetEdge(edge, EventOf(*event), trigger != 1, trigger != 0);
    return trigger && event;
  }

  // <COMBO> <LEFT> LOGIC <RIGHT>
  bool LowerCombo(std::span<const Token> arguments) {
    constexpr std::string_view kLogic[] = {"AND", "AND_NOT", "OR", "OR_NOT"};
    if (arguments.size() != 4) return false;
    const int combo = Small(arguments[0].Number());
    writer_.SetComboLogic(combo, IndexOf(arguments[2], kLogic).value_or(-1));
    if (combo == 2) return true;  // It always joins the other two.
    writer_.SetComboInput(2 * combo, EventOf(arguments[1]));
    writer_.SetComboInput((2 * combo) + 1, EventOf(arguments[3]));
    return true;
  }

  Device device_;
  Declaration& declaration_;
  ModuleWriter writer_;
  size_t line_ = 0;
  int positions_ = 0;
  std::set<int> slots_;
};

}  // namespace

Declaration Declaration::Read(Tokens& tokens, const Array& array, Tile tile,
                              std::optional<UnplacedTile> unplaced, size_t line) {
  Declaration declaration = {{tile, MainModuleOf(array, tile.row)}, line, std::move(unplaced)};
  // The packet type chooses the module, and may come after its events.
  std::vector<Op> ops;
  while (tokens.Peek().kind != Token::Kind::kEnd && !tokens.Peek().Is('}') &&
         !tokens.Peek().Is('{')) {
    const Token name = tokens.Next();
    if (!absl::StartsWithIgnoreCase(name.text, kPrefix)) continue;
    Op op = ReadOp(name, tokens);
    if (op.name.Is("packet") && declaration.site.module == Module::kCore &&
        op.attributes.Find("type").value_or(Token()).Is("mem")) {
      declaration.site.module = Module::kMemory;
    }
    if (ops.size() <= kMostOps) ops.push_back(std::move(op));
  }
  if (ops.size() > kMostOps) {
    declaration.findings.push_back(
        {Severity::kError, line, "this aie.trace has more than the limit of 64 ops"});
  }
  Lowering lowering(array.device, declaration);
  for (const Op& op : ops) lowering.Lower(op);
  lowering.Finish();
  return declaration;
}

int TriggerEvent(Device device, bool starts) {
  return *FindEvent(device, Module::kInterface, starts ? "USER_EVENT_1" : "USER_EVENT_0");
}

std::vector<RegisterWrite> TriggerWrites(Device device, int column, bool starts, int broadcast_line,
                                         size_t line) {
  const int event = TriggerEvent(device, starts);
  ModuleWriter writer(device, {{column, 0}, Module::kInterface});
  writer.SetLine(line);
  if (starts) writer.SetTimerReset(event);
  writer.SetBroadcast(broadcast_line, event);
  writer.Generate(event);
  return writer.writes();
}

}  // namespace pmukit::aie::trace::internal
