#ifndef PMUKIT_TOOLS_CLI_SIGNALS_H_
#define PMUKIT_TOOLS_CLI_SIGNALS_H_

#include <string_view>

namespace pmukit::cli {

// Makes a closed pipe and a file size limit into failed writes, and an input file that shrinks
// into an error message. Whatever signal ends the program deletes the drafts that are named.
void HandleSignals(std::string_view draft, std::string_view page_draft);

// Ctrl-C is how a recording is ended, and it reaches both ends of a pipe. After this, the program
// outlasts the first one, so that it can read what the writer still sends.
void OutlastFirstInterrupt();

// From now on, a failed `new` on any thread, or a bad_alloc that nothing catches, deletes the
// drafts, says "out of memory" and exits with status 1.
void HandleOutOfMemory();

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_SIGNALS_H_
