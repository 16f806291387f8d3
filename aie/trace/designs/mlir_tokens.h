#ifndef PMUKIT_AIE_TRACE_DESIGNS_MLIR_TOKENS_H_
#define PMUKIT_AIE_TRACE_DESIGNS_MLIR_TOKENS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

// MLIR's text as words, strings and signs. No grammar of a dialect is needed to pick out a few ops.
namespace pmukit::aie::trace::internal {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kString, kSign };

  bool Is(char sign) const { return kind == Kind::kSign && text.front() == sign; }
  bool Is(std::string_view word) const;  // In any letter case.
  // A value's name starts with '%', and a symbol's with '@'.
  bool IsName(char sigil) const { return kind == Kind::kWord && text.front() == sigil; }
  // Decimal or hex, with a sign or none.
  std::optional<int64_t> Number() const;

  Kind kind = Kind::kEnd;
  std::string_view text = {};  // Of a string, without its quotes.
  size_t line = 0;
};

// The few attributes of one op, each with the first word or string of its value.
class Attributes {
 public:
  void Add(const Token& key, const Token& value);
  std::optional<Token> Find(std::string_view key) const;
  std::optional<int64_t> Number(std::string_view key) const;

 private:
  std::vector<std::pair<Token, Token>> pairs_;
};

// A place in the text. A copy reads on by itself.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { Next(); }

  const Token& Peek() const { return next_; }
  Token Next();
  bool Take(char sign);  // Only if it is next.

  // Takes "(a, b)" or "<a>" if it is next, and gives the first few words and strings in it.
  std::vector<Token> TakeList(char open, char close);
  // Takes any "key = value" that are next, and any dictionary of them in braces.
  Attributes TakeAttributes();

 private:
  void TakeDictionary(Attributes& attributes);

  std::string_view rest_;
  size_t line_ = 1;
  Token next_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_MLIR_TOKENS_H_
