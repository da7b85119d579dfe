#pragma once

#include <optional>

#include "jobdoc/analysis/mr/run.hpp"

namespace jobdoc::mr {

Resources resources_of(const Run& run);
// What a phase's tasks held beyond the headroom over the largest of them.
std::optional<MbSeconds> wasted_memory(const Run& run, const PhaseRun& phase);

}  // namespace jobdoc::mr
