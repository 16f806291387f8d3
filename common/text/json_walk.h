#ifndef PMUKIT_COMMON_TEXT_JSON_WALK_H_
#define PMUKIT_COMMON_TEXT_JSON_WALK_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pmukit::internal {

// The place of the first line that starts an object or a list of them, so that a title is skipped.
// Empty if there is none, or if a line above it has a JSON key, and so is no title.
std::optional<size_t> StartOfJson(std::string_view text);

// Takes the parts of a JSON text in order, so that no tree is built. `depth` is the number of
// objects and arrays around a part, and `key` is its key, or "" in an array. A step returns true,
// or Stop().
class JsonVisitor {
 public:
  struct Scalar {
    std::optional<uint64_t> count;         // If it is a whole number of at least 0.
    std::optional<std::string_view> text;  // If it is a string.
  };

  virtual ~JsonVisitor() = default;
  virtual bool Open(int depth, std::string_view key) = 0;
  virtual bool Close(int depth) = 0;
  virtual bool Value(int depth, std::string_view key,
                     const Scalar& value) = 0;  // Returns the cause if the text is no JSON, is
                                                // nested more than 16 deep, or made a step stop.
  std::optional<std::string> Walk(std::string_view text, size_t start = 0);

  // During or after a walk: how far it has come.
  size_t position() const { return position_; }
  size_t line();

 protected:
  bool Stop(std::string_view cause) {
    cause_ = cause;
    return false;
  }

 private:
  class Reader;

  std::string cause_;
  std::string_view text_;
  size_t position_ = 0;
  size_t counted_ = 0;  // Where `line_` applies.
  size_t line_ = 1;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_JSON_WALK_H_
