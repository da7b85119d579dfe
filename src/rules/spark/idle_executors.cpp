#include "findings.hpp"

namespace jobdoc::spark_checks {
namespace idle_executors {

void ask_for(const Facts& facts, std::int64_t executors, Fix& fix) {
  const Setup& setup = facts.setup;
  const std::string count = std::to_string(executors);
  if (setup.dynamic_allocation()) {
    setup.propose(fix, "spark.dynamicAllocation.maxExecutors", count);
    // Spark refuses to start with any of these above the maximum.
    for (const char* key : {"spark.dynamicAllocation.minExecutors", "spark.dynamicAllocation.initialExecutors",
                            "spark.executor.instances"}) {
      if (setup.number(key) > as_double(executors)) setup.propose(fix, key, count);
    }
  } else if (setup.platform() == Platform::Standalone || setup.platform() == Platform::Mesos) {
    setup.propose(fix, "spark.cores.max", std::to_string(executors * facts.sizing->cores_per_executor));
  } else {
    setup.propose(fix, "spark.executor.instances", count);
  }
}

Verdict check(const Facts& facts, const Thresholds& limits) {
  if (auto verdict = without_tasks(facts)) return *verdict;
  if (facts.setup.platform() == Platform::Local) return Verdict::not_applicable("local mode has no executors");
  if (facts.app.events_missing) return Verdict::no_data("missing events would look like idleness");
  if (!facts.sizing) return Verdict::no_data("the executors' size is unknown");
  if (facts.failures.outcome != Outcome::Succeeded) return Verdict::no_data("the run did not finish its work");
  const auto& points = facts.sizing->points;
  const SizingPoint& now = *std::find_if(points.begin(), points.end(),
                                         [&](auto& point) { return point.executors == facts.sizing->executors; });
  const SizingPoint& enough = *std::find_if(points.begin(), points.end(), [&](const SizingPoint& point) {
    return &point == &now || ratio(point.wall - now.wall, now.wall) <= limits.number("slowdown_ratio");
  });
  Millis busy{};
  double held = 0;
  for (const Worker& worker : facts.capacity.workers()) {
    busy += worker.executor->task_time;
    held += as_double(worker.life.length()) * as_double(worker.slots);
  }
  const double use = std::min(1.0, ratio(as_double(busy), held));
  Verdict verdict = Verdict::clean(
      {{"busy_ratio", use}, {"executors", metric(now.executors)}, {"enough_executors", metric(enough.executors)}});
  if (&enough == &now) return verdict;

  Finding finding{
      .severity = limits.waste(now.memory - enough.memory, now.memory),
      .title = fmt::format("{} would do the work of these {}", counted(enough.executors, "executor"), now.executors),
      .evidence = verdict.check.metrics,
      .saving = {.cores = now.cores - enough.cores, .memory = now.memory - enough.memory},
      .fix = {"Ask for fewer executors."}};
  finding.details.push_back(
      fmt::format("The task slots were busy {} of the time. With {}, the run would take about {} instead of {}.",
                  format_percent(use), counted(enough.executors, "executor"), format_duration(enough.wall),
                  format_duration(now.wall)));
  ask_for(facts, enough.executors, finding.fix);
  verdict.add(std::move(finding), {"spark.executors"});
  return verdict;
}

}  // namespace idle_executors

SparkRule idle_executors_rule() {
  return {
      {"spark.idle-executors", "The run holds more executors than its work can use",
       R"(The run is replayed on fewer executors. The smallest count that lengthens it by no more than slowdown_ratio is enough, and the saving is the memory and cores that it would not hold, graded by share and size.

When a skew, a narrow stage or a busy driver is why the executors idle, that is the finding and this is its symptom. The replay does not model cached data: fewer executors also hold less of it.)",
       with_waste({{"slowdown_ratio", {.1}, "how much longer the run may take"}})},
      idle_executors::check};
}

}  // namespace jobdoc::spark_checks
