#ifndef PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_
#define PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_

namespace pmukit::cli {

// From now on, a failed `new` on any thread, or a bad_alloc that nothing catches, deletes the
// drafts, says "out of memory" and exits with status 1.
void HandleOutOfMemory();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_OUT_OF_MEMORY_H_
