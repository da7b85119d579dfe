#pragma once

#include <optional>

#include "jobdoc/analysis/mr/run.hpp"

namespace jobdoc::mr {

Resources resources_of(const Run& run);
// What a phase's tasks held beyond the headroom over the largest of them.
std::optional<MbSeconds> wasted_memory(const Run& run, const PhaseRun& phase);
// Whether the container's size can be judged: without a conf, Hadoop's fallback is only a guess.
bool container_known(const Run& run, const PhaseRun& phase);

}  // namespace jobdoc::mr
