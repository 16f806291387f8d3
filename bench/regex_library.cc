// It is never called. It gives the benchmarks real code, with long names and DWARF.

#include <regex>
#include <string>

bool Matches(const std::string& text) { return std::regex_match(text, std::regex("a+b*")); }
