#include "pmukit/common/binary/demangler_budget.h"

// These make all of the source static, so that it cannot collide with another copy.
#pragma GCC diagnostic ignored "-Wunused-function"
static char* rust_demangle(const char*, int);
static int rust_demangle_callback(const char*, int, void (*)(const char*, size_t, void*), void*);

// safe-ctype lacks the linking exception, and <ctype.h> depends on the locale.
#define SAFE_CTYPE_H
#define ISDIGIT(c) ((c) >= '0' && (c) <= '9')
#define ISLOWER(c) ((c) >= 'a' && (c) <= 'z')
#define ISUPPER(c) ((c) >= 'A' && (c) <= 'Z')
#define ISALNUM(c) (ISDIGIT(c) || ISLOWER(c) || ISUPPER(c))

// Punycode is decoded in a buffer of four bytes a character. On the stack, longjmp cannot leak it.
enum { kPunycodeRoom = 4 * kPmukitLongestSymbol };
#define malloc(size) ((size) <= kPunycodeRoom ? alloca(kPunycodeRoom) : NULL)
#define realloc(buffer, size) ((size) <= kPunycodeRoom ? (buffer) : NULL)
#define free(buffer) ((void)0)

// The demangler's functions have a pointer `rdm`. The others, which see only this constant, make
// one pass over the symbol at most.
enum { rdm };
struct rust_demangler;
static inline void SpendOn(const struct rust_demangler* demangler);
#define STEP()                                   \
  SpendOn(_Generic(rdm,                          \
              struct rust_demangler *: rdm,      \
              const struct rust_demangler*: rdm, \
              default: NULL))

#define if(...) if (STEP(), __VA_ARGS__)
#define switch(...) switch (STEP(), __VA_ARGS__)
#define while(...) while (STEP(), __VA_ARGS__)
#include "libiberty/rust-demangle.c"
#undef if
#undef switch
#undef while

static inline void SpendOn(const struct rust_demangler* demangler) {
  if (demangler != NULL) Spend(demangler->callback_opaque);
}

static int Demangle(const char* symbol, struct Budget* budget) {
  return rust_demangle_callback(symbol, DMGL_NO_OPTS, Append, budget);
}

size_t PmukitDemangleRust(const char* symbol, char* name) {
  return WithinBudget(Demangle, symbol, name);
}
