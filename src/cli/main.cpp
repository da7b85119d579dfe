#include <fmt/core.h>

int main() { fmt::print("jobdoc {}\n", JOBDOC_VERSION); }
