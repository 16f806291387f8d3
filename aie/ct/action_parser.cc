#include "pmukit/aie/ct/action_parser.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::aie::ct::internal {
namespace {

using pmukit::internal::Quoted;
using pmukit::internal::TrimStart;

constexpr uint64_t kMostMemoryWords = 1 << 20;

struct Call {
  std::string_view name;
  size_t arguments;
  bool has_result;
  int words;               // In the trace buffer.
  int words_per_item = 0;  // Of a result such as ts[5].
};

constexpr Call kCalls[] = {
    {"read_reg", 1, true, 3},
    {"write_reg", 2, false, 3},
    {"mask_write_reg", 3, false, 4},
    {"timestamp32", 0, true, 2},
    {"timestamp", 0, true, 3},
    {"host_timestamp", 0, true, 3},
    {"timestamps32", 0, true, 2, 1},
    {"timestamps", 0, true, 2, 2},
    {"host_timestamps", 0, true, 2, 2},
    {"count", 0, true, 2},
    {"sleep", 1, false, 2},
    {"read_mem", 2, true, 5},
    {"write_mem", 3, false, 5},
    {"read_handshake", 1, true, 3},
    {"write_handshake", 2, false, 3},
    {"break", 0, false, 1},
    {"opcode", 0, true, 0},
    {"printa", 1, false, 0},
    {"mask_poll32", 3, false, 4},
};

absl::Status Refuse(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

bool Consume(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text = TrimStart(text.substr(1));
  return true;
}

std::string_view ConsumeName(std::string_view& text) {
  const auto end =
      std::ranges::find_if_not(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  const std::string_view name(text.begin(), end);
  text = TrimStart(text.substr(name.size()));
  return name;
}

// Lengths and buffer items are decimal or 0x.
absl::StatusOr<uint32_t> Number(std::string_view text) {
  PMUKIT_ASSIGN_OR_RETURN(const uint64_t number, pmukit::internal::ParseNumber(text));
  if (number > UINT32_MAX) return Refuse(Quoted(text), " does not fit 32 bits");
  return static_cast<uint32_t>(number);
}

// The NAME of HIGH(&NAME).
std::string_view BufferIn(std::string_view half) {
  half = TrimStart(half.substr(half.find('(') + 1));
  Consume(half, '&');
  return ConsumeName(half);
}

}  // namespace

// VARIABLE[LENGTH] = CALL(ARGUMENTS), of which any part may be missing.
struct ActionParser::Statement {
  std::string_view variable;
  std::optional<std::string_view> length;
  const Call* call = nullptr;
  std::array<std::string_view, 3> arguments;
};

absl::Status ActionParser::Parse(std::string_view line, Probe& probe) {
  while (!line.empty()) {
    PMUKIT_RETURN_IF_ERROR(ParseStatement(line, probe));
    if (line.starts_with('#')) {
      return Refuse("the compiler takes no comment after an action; put it on a line of its own");
    }
    if (!line.empty() && !Consume(line, ';')) return Refuse(Quoted(line), " follows an action");
  }
  return absl::OkStatus();
}

// Leaves in `rest` what follows the statement.
absl::Status ActionParser::ParseStatement(std::string_view& rest, Probe& probe) {
  const std::string_view whole = rest;
  Statement statement;
  std::string_view name = ConsumeName(rest);
  if (!rest.starts_with('(')) {
    statement.variable = name;
    if (const size_t end = rest.starts_with('[') ? rest.find(']') : 0;
        end != 0 && end != std::string_view::npos) {
      statement.length = rest.substr(1, end - 1);
      rest = TrimStart(rest.substr(end + 1));
    }
    // Anything else that assigns is Python, which goes into the result as it is.
    if (name.empty() || rest.find('=') == std::string_view::npos) {
      return Refuse(Quoted(whole), " is not an action");
    }
    if (!Consume(rest, '=')) rest = {};
    if (statement.length && (rest.starts_with('[') || rest.starts_with('{'))) {
      return ParseBuffer(statement, std::exchange(rest, {}));
    }
    name = ConsumeName(rest);
  }

  const auto* const call = std::ranges::find(kCalls, name, &Call::name);
  if (call == std::end(kCalls) || !rest.starts_with('(')) {
    if (statement.variable.empty() && name != "print") {
      std::vector<std::string> names;
      for (const Call& known : kCalls) names.emplace_back(known.name);
      const absl::Status lookup = pmukit::internal::FindName("action", name, names).status();
      return lookup.ok()
                 ? Refuse("write ", Quoted(name), " in lower case, as the compiler spells it")
                 : lookup;
    }
    if (rest.starts_with('(') && name != "print") WarnIfMisspelt(name);
    rest = {};
    return absl::OkStatus();
  }

  statement.call = call;
  size_t count = 0;
  size_t start = 1;
  size_t at = 1;
  for (int depth = 1; depth > 0; ++at) {
    while (at < rest.size() && rest[at] > ',') ++at;  // Past digits and letters.
    if (at == rest.size()) return Refuse(name, " lacks its ')'");
    depth += static_cast<int>(rest[at] == '(') - static_cast<int>(rest[at] == ')');
    if (depth != 0 && rest[at] != ',') continue;
    const std::string_view argument = pmukit::internal::Trim(rest.substr(start, at - start));
    if (count < statement.arguments.size()) statement.arguments[count] = argument;
    count += argument.empty() && depth == 0 && count == 0 ? 0 : 1;
    start = at + 1;
  }
  rest = TrimStart(rest.substr(at));
  if (count != call->arguments) {
    return Refuse(name, " takes ", call->arguments, " arguments, not ", count);
  }
  if (call->has_result == statement.variable.empty()) {
    return Refuse(
        name, call->has_result ? " needs a variable for its result" : " has no result to assign");
  }
  return AddCall(statement, probe);
}

absl::Status ActionParser::AddCall(const Statement& statement, Probe& probe) {
  const Call& call = *statement.call;
  const auto& arguments = statement.arguments;
  Action action = {.line = lines_.number(), .variable = statement.variable};
  probe.words += call.words;
  if (call.name.ends_with("_reg") || call.name.ends_with("_mem")) {
    PMUKIT_ASSIGN_OR_RETURN(action.address, HexArgument(arguments[0]));
  }
  if (call.name == "read_reg") {
    action.kind = Action::Kind::kRead;
  } else if (call.name.ends_with("write_reg")) {
    action.kind = Action::Kind::kWrite;
    const std::string_view value = arguments[call.arguments - 1];
    if (call.arguments == 3) {
      PMUKIT_ASSIGN_OR_RETURN(action.mask, HexArgument(arguments[1]));
    }
    if (call.arguments == 2 || !(value.starts_with("HIGH(") || value.starts_with("LOW("))) {
      PMUKIT_ASSIGN_OR_RETURN(action.value, HexArgument(value));
    } else if (const std::string_view buffer = BufferIn(value); !buffers_.contains(buffer)) {
      return Refuse("no buffer ", Quoted(buffer), " is defined above");
    }
  } else if (call.name == "timestamp32") {
    action.kind = Action::Kind::kTimestamp32;
  } else if (call.name == "write_mem") {
    return AddMemoryWrites(statement, action, probe);
  } else if (call.name == "read_mem") {
    return AddMemoryReads(statement, action, probe);
  } else if (call.name == "sleep" || call.name.ends_with("_handshake")) {
    PMUKIT_ASSIGN_OR_RETURN(const uint32_t number, Number(arguments[0]));
    if (call.name != "sleep" && number % 4 != 0) {
      return Refuse("a handshake offset must be a multiple of 4");
    }
  } else if (call.words_per_item != 0) {
    if (!statement.length) {
      return Refuse(call.name, " needs a length, as in ts[5] = ", call.name, "()");
    }
    PMUKIT_ASSIGN_OR_RETURN(const uint64_t length, Number(*statement.length));
    probe.words += length * call.words_per_item;
  }
  probe.actions.push_back(action);
  return absl::OkStatus();
}

absl::Status ActionParser::AddMemoryWrites(const Statement& statement, Action action,
                                           Probe& probe) {
  PMUKIT_ASSIGN_OR_RETURN(const uint32_t count, Number(statement.arguments[1]));
  const auto found = buffers_.find(statement.arguments[2]);
  if (found == buffers_.end()) {
    return Refuse("no buffer ", Quoted(statement.arguments[2]), " is defined above");
  }
  const Buffer& buffer = found->second;
  if (count > buffer.size) {
    return Refuse("write_mem takes ", count, " words from a buffer of ", buffer.size);
  }
  if ((memory_words_ += count) > kMostMemoryWords) {
    return Refuse("write_mem writes more than ", kMostMemoryWords, " words in all");
  }
  action.kind = Action::Kind::kWrite;
  for (uint32_t i = 0; i < count; ++i, action.address += 4) {
    if (!buffer.from_run) action.value = i < buffer.words.size() ? buffer.words[i] : 0;
    probe.actions.push_back(action);
  }
  return absl::OkStatus();
}

absl::Status ActionParser::AddMemoryReads(const Statement& statement, Action action, Probe& probe) {
  constexpr uint32_t kLongestOfCounters = 256;
  PMUKIT_ASSIGN_OR_RETURN(const uint32_t size, Number(statement.arguments[1]));
  Buffer& buffer =
      buffers_.try_emplace(statement.variable, Buffer{size, {}, true, false}).first->second;
  buffer = {size, {}, true, buffer.is_declared};
  if (buffer.is_declared && !probe.places.empty() &&
      probe.places.front().first != probe.places.back().last) {
    Warn(absl::StrCat("every place of this probe reads into the one buffer ",
                      Quoted(statement.variable),
                      ", so only the last read is kept; use a name that is not declared"));
  }
  if (size > kLongestOfCounters) {
    probe.actions.push_back(action);
    return absl::OkStatus();
  }
  if ((read_words_ += size) > kMostMemoryWords) {
    return Refuse("read_mem reads more than ", kMostMemoryWords, " words in all");
  }
  action.kind = Action::Kind::kRead;
  for (uint32_t i = 0; i < size; ++i, action.address += 4) {
    action.item = i;
    probe.actions.push_back(action);
  }
  return absl::OkStatus();
}

absl::Status ActionParser::ParseBuffer(const Statement& statement, std::string_view list) {
  PMUKIT_ASSIGN_OR_RETURN(const uint32_t size, Number(statement.length.value_or("")));
  Buffer& buffer = buffers_[statement.variable] = {size, {}};
  if (Consume(list, '{')) {
    return Consume(list, '0') && list == "}" ? absl::OkStatus()
                                             : Refuse("a buffer is {0} or a list in [ ]");
  }
  list.remove_prefix(1);
  for (bool closed = false; !closed;) {
    closed = absl::ConsumeSuffix(&list, "]");
    for (const std::string_view item : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      PMUKIT_ASSIGN_OR_RETURN(buffer.words.emplace_back(), Number(item));
    }
    const std::optional<std::string_view> next = closed ? "" : lines_.Next();
    if (!next) return Refuse("the buffer ", Quoted(statement.variable), " lacks its ']'");
    list = next->starts_with('#') ? "" : *next;
  }
  if (buffer.words.size() == size) return absl::OkStatus();
  return Refuse("the buffer ", Quoted(statement.variable), " has ", buffer.words.size(),
                " items, not ", size);
}

// The compiler reads addresses and values as hex, whatever they look like.
absl::StatusOr<uint32_t> ActionParser::HexArgument(std::string_view text) {
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  const char* const end = text.data() + text.size();
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data() + (prefixed ? 2 : 0), end, number, 16);
  if (error != std::errc()) return Refuse(Quoted(text), " is not a hex number of at most 64 bits");
  const auto value = static_cast<uint32_t>(number);
  const char* trap = nullptr;
  if (!prefixed && value > 9) trap = "numbers are hex even without 0x";
  if (number != value) trap = "numbers are cut to 32 bits";
  if (stop != end) trap = "text after a number is ignored";
  if (trap != nullptr) {
    Warn(absl::StrCat(Quoted(text), " is read as ", pmukit::internal::Hex(value, 32), ": ", trap));
  }
  return value;
}

void ActionParser::WarnIfMisspelt(std::string_view name) {
  constexpr size_t kLongest = 24;
  if (name.size() > kLongest) return;
  const std::string lower = absl::AsciiStrToLower(name);
  const auto distance = [&](const Call& call) {
    return pmukit::internal::EditDistance(lower, call.name);
  };
  const Call& nearest = *std::ranges::min_element(kCalls, {}, distance);
  // Short names are too close to Python's own, as count is to round.
  if (distance(nearest) > (nearest.name.size() < 7 ? 1 : 2)) return;
  Warn(absl::StrCat(
      name,
      " is no action, so it is taken for Python and does nothing on the device; did you mean ",
      nearest.name, "?"));
}

void ActionParser::Warn(std::string message) {
  findings_.push_back({Finding::Severity::kWarning, lines_.number(), std::move(message)});
}

}  // namespace pmukit::aie::ct::internal
