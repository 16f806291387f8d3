// Keeps this library in the programs that are started with an environment of their own, as by
// `env -i` or `env LD_PRELOAD=libjemalloc.so.2`. It may run after vfork, so it uses only the stack.

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstddef>
#include <cstring>

#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/preload/log_file.h"
#include "pmukit/ibs/preload/next_function.h"

namespace pmukit::ibs::internal::heap {
namespace {

using Words = char* const*;

constexpr char kPreloadVariable[] = "LD_PRELOAD";

constinit const char* library_path = nullptr;

[[gnu::constructor]] void FindLibraryPath() {
  Dl_info info;
  if (dladdr(&library_path, &info) != 0) library_path = info.dli_fname;
}

// Null if it sets another variable.
const char* ValueIn(const char* setting, const char* variable) {
  const size_t size = std::strlen(variable);
  return std::strncmp(setting, variable, size) == 0 && setting[size] == '=' ? setting + size + 1
                                                                            : nullptr;
}

char* Join(char* text, auto... parts) {
  char* end = text;
  ((end = stpcpy(end, parts)), ...);
  return text;
}

// Calls `start` with the environment, and what that lacks of ours.
int WithLibrary(Words environment, auto start) {
  size_t count = 0;
  const char* preloaded = "";
  bool has_log = false;
  for (; environment != nullptr && environment[count] != nullptr; ++count) {
    if (const char* const value = ValueIn(environment[count], kPreloadVariable)) preloaded = value;
    has_log |= ValueIn(environment[count], kLogVariable) != nullptr;
  }
  if (library_path == nullptr || *LogPath() == 0) return start(environment);
  const bool is_first = std::strncmp(preloaded, library_path, std::strlen(library_path)) == 0;
  // A recording inside this one has its own log, and perhaps its own copy of the library.
  const bool has_other = std::strstr(preloaded, kLibraryName) != nullptr &&
                         std::strstr(preloaded, library_path) == nullptr;
  if ((has_log && (is_first || has_other)) || access(library_path, R_OK) != 0)
    return start(environment);

  auto** const settings = static_cast<char**>(alloca((count + 3) * sizeof(char*)));
  char** next = settings;
  for (size_t i = 0; i < count; ++i) {
    if (is_first || ValueIn(environment[i], kPreloadVariable) == nullptr) *next++ = environment[i];
  }
  auto* const preload = static_cast<char*>(
      alloca(sizeof kPreloadVariable + std::strlen(library_path) + std::strlen(preloaded) + 2));
  auto* const log = static_cast<char*>(alloca(sizeof kLogVariable + std::strlen(LogPath()) + 1));
  if (!is_first)
    *next++ = Join(preload, kPreloadVariable, "=", library_path, *preloaded ? ":" : "", preloaded);
  if (!has_log) *next++ = Join(log, kLogVariable, "=", LogPath());
  *next = nullptr;
  return start(settings);
}

// For the functions whose last argument is the environment.
template <SymbolName kName, typename... Arguments>
int Start(Words environment, Arguments... arguments) {
  return WithLibrary(environment, [&](Words settings) {
    return Next<kName, int(Arguments..., Words)>()(arguments..., settings);
  });
}

// For those that take the words one by one, up to a null pointer.
template <SymbolName kName>
int StartByList(const char* program, const char* first, va_list rest, bool has_environment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 0;
  for (const char* word = first; word != nullptr; word = va_arg(counted, char*)) ++count;
  va_end(counted);
  auto** const words = static_cast<const char**>(alloca((count + 1) * sizeof(char*)));
  words[0] = first;
  for (size_t i = 1; i <= count; ++i) words[i] = va_arg(rest, char*);
  return Start<kName>(has_environment ? va_arg(rest, Words) : environ, program,
                      const_cast<Words>(words));
}

}  // namespace

// NOLINTBEGIN(*-inconsistent-declaration-parameter-name)
extern "C" {

PMUKIT_HOOK int execve(const char* path, Words words, Words environment) noexcept {
  return Start<"execve">(environment, path, words);
}
PMUKIT_HOOK int execv(const char* path, Words words) noexcept {
  return Start<"execve">(environ, path, words);
}
PMUKIT_HOOK int execvpe(const char* name, Words words, Words environment) noexcept {
  return Start<"execvpe">(environment, name, words);
}
PMUKIT_HOOK int execvp(const char* name, Words words) noexcept {
  return Start<"execvpe">(environ, name, words);
}
PMUKIT_HOOK int fexecve(int file, Words words, Words environment) noexcept {
  return Start<"fexecve">(environment, file, words);
}
PMUKIT_HOOK int execveat(int folder, const char* path, Words words, Words environment,
                         int flags) noexcept {
  return WithLibrary(environment, [&](Words settings) {
    return Next<"execveat", int(int, const char*, Words, Words, int)>()(folder, path, words,
                                                                        settings, flags);
  });
}

PMUKIT_HOOK int execl(const char* program, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = StartByList<"execve">(program, first, rest, /*has_environment=*/false);
  va_end(rest);
  return result;
}
PMUKIT_HOOK int execle(const char* program, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = StartByList<"execve">(program, first, rest, /*has_environment=*/true);
  va_end(rest);
  return result;
}
PMUKIT_HOOK int execlp(const char* program, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = StartByList<"execvpe">(program, first, rest, /*has_environment=*/false);
  va_end(rest);
  return result;
}

PMUKIT_HOOK int posix_spawn(pid_t* child, const char* program,
                            const posix_spawn_file_actions_t* actions,
                            const posix_spawnattr_t* attributes, Words words, Words environment) {
  return Start<"posix_spawn">(environment, child, program, actions, attributes, words);
}
PMUKIT_HOOK int posix_spawnp(pid_t* child, const char* program,
                             const posix_spawn_file_actions_t* actions,
                             const posix_spawnattr_t* attributes, Words words, Words environment) {
  return Start<"posix_spawnp">(environment, child, program, actions, attributes, words);
}

}  // extern "C"
// NOLINTEND(*-inconsistent-declaration-parameter-name)

}  // namespace pmukit::ibs::internal::heap
