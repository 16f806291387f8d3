#ifndef PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_
#define PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_

namespace pmukit::cli {

// From now on, lack of memory ends the program with ExitOutOfMemory, whether it shows as a failed
// `new` on any thread, as an exception that nothing catches, or as a stack that cannot grow.
void HandleOutOfMemory();

// Deletes the drafts, says "out of memory" and exits with status 1. It allocates nothing.
[[noreturn]] void ExitOutOfMemory();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_
