// Usage: peak_memory PROGRAM ARGUMENT...
// Runs the program, and prints the most memory that it had resident, in KiB. A test cannot ask for
// that itself, since a child starts with its parent's peak.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  if (argc < 2) return EXIT_FAILURE;
  const pid_t child = fork();
  if (child == 0) _exit(execvp(argv[1], &argv[1]));
  int status = 0;
  rusage usage = {};
  if (child < 0 || wait4(child, &status, 0, &usage) != child) return EXIT_FAILURE;
  std::printf("%ld\n", usage.ru_maxrss);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
