#pragma once

#include <vector>

#include "jobdoc/analysis/spark/stage_runs.hpp"
#include "jobdoc/model/profile.hpp"

namespace jobdoc::spark_analysis {

// Wall time that one burst lost to tasks that were ready and did not start.
struct Stall {
  Millis no_executors{};
  Millis free_slots{};  // Slots stood empty for a second or more: a wait for locality, as a rule.
};

struct Timeline {
  std::vector<TimePart> parts;
  Usage usage;
  std::vector<Stall> stalls;  // For each burst.
};

// Each instant is shared out by what the task slots did: one busy slot in four is a quarter work, and three quarters
// waiting on a few tasks.
Timeline make_timeline(Span run, const StageRuns& stages, const Capacity& capacity);

}  // namespace jobdoc::spark_analysis
