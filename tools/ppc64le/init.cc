// Process 1 of the guest: runs each line of /jobs, prints its verdict, and powers off.

#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

[[noreturn]] void Run(const std::string& job) {
  std::vector<std::string> words;
  std::istringstream line(job);
  for (std::string word; line >> word;) words.push_back(word);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  alarm(60);
  execvp(arguments[0], arguments.data());
  _exit(127);
}

}  // namespace

int main() {
  mount("proc", "/proc", "proc", 0, nullptr);
  std::ifstream jobs("/jobs");
  for (std::string job; std::getline(jobs, job);) {
    const pid_t child = fork();
    if (child == 0) Run(job);
    int status = -1;
    waitpid(child, &status, 0);
    std::cout << "VERDICT " << job << (WIFEXITED(status) ? ": exit " : ": signal ")
              << (WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status)) << std::endl;
  }
  tcdrain(STDOUT_FILENO);
  return reboot(RB_POWER_OFF);
}
