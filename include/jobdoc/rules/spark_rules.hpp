#pragma once

#include <vector>

#include "jobdoc/rules/rule.hpp"

namespace jobdoc::spark_analysis {
struct Facts;
}

namespace jobdoc::rules {

struct SparkRule : RuleInfo {
  Verdict (*check)(const spark_analysis::Facts&, const Thresholds&);
};

const std::vector<SparkRule>& spark_rules();

}  // namespace jobdoc::rules
