#pragma once

#include "findings.hpp"

namespace jobdoc::spark_checks {

struct FailureAdvice {
  std::string what;  // "executors ran out of heap"
  Fix fix;
};

FailureAdvice advise_on(const Facts& facts, const Mishap& cause);

}  // namespace jobdoc::spark_checks
