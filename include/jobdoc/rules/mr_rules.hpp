#pragma once

#include <vector>

#include "jobdoc/rules/rule.hpp"

namespace jobdoc::mr {
struct Run;
}

namespace jobdoc::rules {

struct MrRule : RuleInfo {
  // One verdict for the job, or one for each phase.
  std::vector<Verdict> (*check)(const mr::Run& run, const Thresholds& limits) = nullptr;
};

const std::vector<MrRule>& mr_rules();

}  // namespace jobdoc::rules
