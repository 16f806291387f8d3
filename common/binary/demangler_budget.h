#ifndef PMUKIT_COMMON_BINARY_DEMANGLER_BUDGET_H_
#define PMUKIT_COMMON_BINARY_DEMANGLER_BUDGET_H_

// For a C file that includes one of libiberty's sources.
//
// A symbol can refer back to its own parts, so a few hundred bytes can stand for years of work, not
// all of which prints. libiberty has no limit on that. So the including file makes each of the
// source's branches spend a step, by defining `if`, `switch` and `while` as macros, and the work is
// left by longjmp when the steps or the room for the name run out.

#include <alloca.h>
#include <inttypes.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include "pmukit/common/binary/demanglers.h"

// These headers lack the demanglers' linking exception, so their guards keep them out.
#define _ANSIDECL_H
#define LIBIBERTY_H
#define ATTRIBUTE_UNUSED __attribute__((unused))

#define HAVE_STRING_H

enum { kMostSteps = 1 << 20 };

struct Budget {
  jmp_buf spent;
  int steps;
  int steps_per_branch;
  char* name;
  size_t size;
};

static inline void Spend(struct Budget* budget) {
  budget->steps += budget->steps_per_branch;
  if (__builtin_expect(budget->steps > kMostSteps, 0)) longjmp(budget->spent, 1);
}

// The demanglers' callback.
static void Append(const char* text, size_t size, void* opaque) {
  struct Budget* budget = opaque;
  if (size > kPmukitLongestName - budget->size) longjmp(budget->spent, 1);
  if (size > 0) memcpy(budget->name + budget->size, text, size);
  budget->size += size;
}

// Returns the size of the name, or 0 if `demangle` fails or spends its budget.
static size_t WithinBudget(int (*demangle)(const char*, struct Budget*), const char* symbol,
                           char* name) {
  struct Budget budget;
  budget.steps = 0;
  budget.steps_per_branch = 1;
  budget.name = name;
  budget.size = 0;
  if (setjmp(budget.spent) != 0) return 0;
  return demangle(symbol, &budget) ? budget.size : 0;
}

#endif  // PMUKIT_COMMON_BINARY_DEMANGLER_BUDGET_H_
