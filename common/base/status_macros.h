#ifndef PMUKIT_COMMON_BASE_STATUS_MACROS_H_
#define PMUKIT_COMMON_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define PMUKIT_RETURN_IF_ERROR(expression) \
  if (absl::Status pmukit_status = (expression); !pmukit_status.ok()) return pmukit_status

// PMUKIT_ASSIGN_OR_RETURN(const int count, Count());
#define PMUKIT_ASSIGN_OR_RETURN(target, expression) \
  PMUKIT_ASSIGN_THROUGH(PMUKIT_JOIN(pmukit_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define PMUKIT_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                             \
  if (!result.ok()) return std::move(result).status();    \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define PMUKIT_JOIN(a, b) PMUKIT_JOIN_TOKENS(a, b)
#define PMUKIT_JOIN_TOKENS(a, b) a##b

#endif  // PMUKIT_COMMON_BASE_STATUS_MACROS_H_
