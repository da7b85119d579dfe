#pragma once

#include "jobdoc/analysis/spark/stage_runs.hpp"
#include "jobdoc/model/report.hpp"

namespace jobdoc::spark_analysis {

// Used is what the executors and a cluster's driver held, or YARN's figure. Wasted is the idle share of each executor,
// plus the heap above one and a half times its peak where that is known.
Resources measure_resources(const App& app, Span run, const StageRuns& stages, const Capacity& capacity);

}  // namespace jobdoc::spark_analysis
