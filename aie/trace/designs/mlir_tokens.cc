#include "pmukit/aie/trace/designs/mlir_tokens.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::aie::trace::internal {
namespace {

using Kind = Token::Kind;

constexpr size_t kMostKept = 16;  // Of one op's attributes, and of a list's items.

constexpr auto kInWord = [] {
  std::array<bool, 256> in_word = {};
  for (int c = 0; c < 26; ++c) in_word['a' + c] = in_word['A' + c] = true;
  for (const char c : std::string_view("0123456789_.$%@#!^-?")) in_word[c] = true;
  return in_word;
}();

bool IsInWord(char c) { return kInWord[static_cast<uint8_t>(c)]; }

// Of the space or comment that the text starts with. Web pages give no-break spaces.
size_t BlankSize(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  if (text.empty()) return 0;
  if (pmukit::internal::IsSpace(text.front())) return 1;
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  return text.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 0;
}

// Up to its closing quote. A string also ends with its line, so a stray quote costs no more.
size_t StringSize(std::string_view text) {
  size_t size = 0;
  while (size < text.size() && text[size] != '"' && text[size] != '\n') {
    size += text[size] == '\\' && !text.substr(size + 1).starts_with('\n') ? 2 : 1;
  }
  return std::min(size, text.size());
}

}  // namespace

bool Token::Is(std::string_view word) const {
  return text.size() == word.size() && kind != Kind::kSign && absl::EqualsIgnoreCase(text, word);
}

std::optional<int64_t> Token::Number() const {
  int64_t number = 0;
  const bool is_number = absl::StrContainsIgnoreCase(text.substr(0, 3), "0x")
                             ? absl::SimpleHexAtoi(text, &number)
                             : absl::SimpleAtoi(text, &number);
  return kind == Kind::kWord && is_number ? std::optional(number) : std::nullopt;
}

void Attributes::Add(const Token& key, const Token& value) {
  if (pairs_.size() < kMostKept) pairs_.emplace_back(key, value);
}

std::optional<Token> Attributes::Find(std::string_view key) const {
  for (const auto& [name, value] : pairs_) {
    if (name.Is(key)) return value;
  }
  return std::nullopt;
}

std::optional<int64_t> Attributes::Number(std::string_view key) const {
  return Find(key).value_or(Token()).Number();
}

Token Tokens::Next() {
  const Token token = next_;
  while (const size_t size = BlankSize(rest_)) {
    line_ += rest_.front() == '\n' ? 1 : 0;
    rest_.remove_prefix(size);
  }
  if (rest_.empty()) {
    next_ = {Kind::kEnd, "", line_};
  } else if (rest_.front() == '"') {
    next_ = {Kind::kString, rest_.substr(1, StringSize(rest_.substr(1))), line_};
    rest_.remove_prefix(1 + next_.text.size());
    if (rest_.starts_with('"')) rest_.remove_prefix(1);
  } else {
    const size_t size = std::ranges::find_if_not(rest_, IsInWord) - rest_.begin();
    next_ = {size > 0 ? Kind::kWord : Kind::kSign, rest_.substr(0, std::max<size_t>(size, 1)),
             line_};
    rest_.remove_prefix(next_.text.size());
  }
  return token;
}

bool Tokens::Take(char sign) {
  if (!next_.Is(sign)) return false;
  Next();
  return true;
}

std::vector<Token> Tokens::TakeList(char open, char close) {
  std::vector<Token> items;
  for (size_t depth = Take(open) ? 1 : 0; depth > 0 && next_.kind != Kind::kEnd;) {
    const Token token = Next();
    if (token.Is(open)) ++depth;
    if (token.Is(close)) --depth;
    if (token.kind != Kind::kSign && items.size() < kMostKept) items.push_back(token);
  }
  return items;
}

Attributes Tokens::TakeAttributes() {
  Attributes attributes;
  while (true) {
    Tokens ahead = *this;
    const Token first = ahead.Next();
    if (first.Is('{') || (first.Is('<') && ahead.Take('{'))) {
      *this = ahead;
      TakeDictionary(attributes);
      if (first.Is('<')) Take('>');
    } else if (first.kind == Kind::kWord && !first.IsName('%') && ahead.Take('=')) {
      *this = ahead;
      // The last word of <Enum::NAME> is its value.
      const std::vector<Token> inside = TakeList('<', '>');
      attributes.Add(first, !inside.empty()             ? inside.back()
                            : next_.kind == Kind::kSign ? Token()
                                                        : Next());
      if (Take(':')) Next();
    } else {
      return attributes;
    }
  }
}

void Tokens::TakeDictionary(Attributes& attributes) {
  for (size_t depth = 1; depth > 0 && next_.kind != Kind::kEnd;) {
    const Token token = Next();
    if (token.Is('{')) ++depth;
    if (token.Is('}')) --depth;
    if (depth == 1 && token.kind == Kind::kWord && Take('=')) attributes.Add(token, next_);
  }
}

}  // namespace pmukit::aie::trace::internal
