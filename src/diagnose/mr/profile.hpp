#pragma once

#include "jobdoc/analysis/mr/run.hpp"

namespace jobdoc::mr {

// The figures of a report that need no rule.
Report describe(const Run& run);

}  // namespace jobdoc::mr
