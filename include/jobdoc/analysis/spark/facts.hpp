#pragma once

#include "jobdoc/analysis/spark/failure_chain.hpp"
#include "jobdoc/analysis/spark/replay.hpp"
#include "jobdoc/analysis/spark/resources.hpp"
#include "jobdoc/analysis/spark/tails.hpp"
#include "jobdoc/analysis/spark/timeline.hpp"

namespace jobdoc::spark_analysis {

// What several rules share, worked out once. It points into the App and into itself.
struct Facts {
  explicit Facts(const App& source);
  Facts(const Facts&) = delete;

  const App& app;
  Span run;
  Setup setup;
  Capacity capacity;
  StageRuns stages;
  Timeline timeline;
  Replay replay;
  std::optional<Sizing> sizing;
  Failures failures;
  Resources resources;
  std::vector<Tail> tails;  // The largest excess first.
  bool has_tasks;           // Whether any task has metrics.
};

}  // namespace jobdoc::spark_analysis
