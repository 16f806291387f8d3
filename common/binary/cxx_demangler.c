#include "pmukit/common/binary/demangler_budget.h"

// With these, all of the source is static, and cannot collide with another copy.
#define IN_GLIBCPP_V3
#pragma GCC diagnostic ignored "-Wunused-function"
static char* __cxa_demangle(const char*, char*, size_t*, int*);
static int __gcclibcxx_demangle_callback(const char*, void (*)(const char*, size_t, void*), void*);

// The parser's functions have a pointer `di` and the printer's a pointer `dpi`. The others, which
// see only these two constants, walk along one list at most.
enum { di, dpi };
struct d_info;
struct d_print_info;
static inline void SpendOnParsing(struct d_info* parser);
static inline void SpendOnPrinting(struct d_print_info* printer);
#define STEP()                                                       \
  (SpendOnParsing(_Generic(di, struct d_info *: di, default: NULL)), \
   SpendOnPrinting(_Generic(dpi, struct d_print_info *: dpi, default: NULL)))

#define if(...) if (STEP(), __VA_ARGS__)
#define switch(...) switch (STEP(), __VA_ARGS__)
#define while(...) while (STEP(), __VA_ARGS__)
#include "libiberty/cp-demangle.c"
#undef if
#undef switch
#undef while

struct Parser {
  struct d_info info;
  struct Budget* budget;
};

static inline void SpendOnParsing(struct d_info* parser) {
  if (parser != NULL) Spend(((struct Parser*)parser)->budget);
}

static inline void SpendOnPrinting(struct d_print_info* printer) {
  if (printer != NULL) Spend(printer->opaque);
}

// libiberty leaves out a function's types, but not those of the function that a thunk leads to.
static void DropTypesOfTarget(struct demangle_component* root) {
  while (root->type == DEMANGLE_COMPONENT_THUNK || root->type == DEMANGLE_COMPONENT_VIRTUAL_THUNK ||
         root->type == DEMANGLE_COMPONENT_COVARIANT_THUNK ||
         root->type == DEMANGLE_COMPONENT_TRANSACTION_CLONE ||
         root->type == DEMANGLE_COMPONENT_NONTRANSACTION_CLONE ||
         root->type == DEMANGLE_COMPONENT_HIDDEN_ALIAS) {
    struct demangle_component** target = &d_left(root);
    if ((*target)->type == DEMANGLE_COMPONENT_TYPED_NAME) *target = d_left(*target);
    struct demangle_component** name =
        (*target)->type == DEMANGLE_COMPONENT_LOCAL_NAME ? &d_right(*target) : target;
    while (is_fnqual_component_type((*name)->type) && d_left(*name) != NULL) *name = d_left(*name);
    root = *target;
  }
}

// Each cell of a list was made before the next.
static int LongestArgumentList(const struct d_info* parser) {
  int16_t lengths[parser->next_comp + 1];
  int longest = 0;
  for (int i = parser->next_comp - 1; i >= 0; --i) {
    const struct demangle_component* cell = &parser->comps[i];
    lengths[i] = 0;
    if (cell->type != DEMANGLE_COMPONENT_TEMPLATE_ARGLIST) continue;
    const ptrdiff_t next = d_right(cell) == NULL ? 0 : d_right(cell) - parser->comps;
    lengths[i] = 1 + (next > i ? lengths[next] : 0);
    if (lengths[i] > longest) longest = lengths[i];
  }
  return longest;
}

static int Print(struct demangle_component* root, struct Budget* budget) {
  struct d_print_info printer;
  d_print_init(&printer, Append, budget, root);
  // libiberty would put on the stack as many as it might need, which grows as the size squared.
  enum { kMostScopes = 1024, kMostTemplates = 4096 };
  struct d_saved_scope scopes[kMostScopes];
  struct d_print_template templates[kMostTemplates];
  printer.saved_scopes = scopes;
  printer.num_saved_scopes = kMostScopes;
  printer.copy_templates = templates;
  printer.num_copy_templates = kMostTemplates;
  d_print_comp(&printer, DMGL_NO_OPTS, root);
  d_print_flush(&printer);
  return !d_print_saw_error(&printer);
}

static int Demangle(const char* symbol, struct Budget* budget) {
  const size_t size = strlen(symbol);
  struct demangle_component components[2 * size + 1];
  struct demangle_component* substitutions[size + 1];
  // Unresolved names have a new grammar and an old one.
  for (int grammar = 1; grammar >= 0; --grammar) {
    struct Parser parser = {.info.unresolved_name_state = grammar, .budget = budget};
    cplus_demangle_init_info(symbol, DMGL_NO_OPTS, size, &parser.info);
    parser.info.comps = components;
    parser.info.subs = substitutions;
    struct demangle_component* root = cplus_demangle_mangled_name(&parser.info, 1);
    if (root != NULL) {
      DropTypesOfTarget(root);
      // To find a template's argument, the printer walks along its list without spending.
      budget->steps_per_branch += LongestArgumentList(&parser.info) / 64;
      return Print(root, budget);
    }
    if (parser.info.unresolved_name_state != -1) break;
  }
  return 0;
}

size_t PmukitDemangleCxx(const char* symbol, char* name) {
  return WithinBudget(Demangle, symbol, name);
}
