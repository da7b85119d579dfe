#pragma once

#include <optional>
#include <vector>

#include "jobdoc/analysis/mr/run.hpp"

namespace jobdoc::mr {

// Each moment of the run goes to what the job was waiting on then, so the parts add up to its length.
std::vector<TimePart> time_breakdown(const Run& run);
// From the last sign of life of each master that died to the first attempt of the next.
Millis master_downtime(const Run& run);
// The task containers, without the master's. A core is busy for its task's CPU time.
std::optional<Usage> usage_of(const Run& run);

}  // namespace jobdoc::mr
