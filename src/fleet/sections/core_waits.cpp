#include <fmt/core.h>

#include "jobdoc/util/text.hpp"
#include "sections.hpp"

namespace jobdoc::fleet {
namespace {

constexpr std::size_t kWaitsExamined = 5;

// YARN takes some seconds to start containers on an empty cluster too.
bool waited(const Run& run) { return run.timed() && run.wait >= 30s && ratio(*run.wait, *run.duration) >= 0.1; }

bool held_room_before(const Run& other, const Run& waiter) {
  return other.timed() && *other.started + other.wait.value_or(0ms) < *waiter.started + *waiter.wait &&
         other.end() > *waiter.started;
}

Fix priority_fix(const Run& latest, std::int64_t highest_other) {
  const std::string priority = std::to_string(std::max(highest_other, latest.priority.value_or(0)) + 1);
  Fix fix{
      "Under the Capacity Scheduler, raise its priority (yarn.cluster.max-application-priority must allow it). "
      "Priority "
      "orders only its own queue: against other queues, or under the Fair Scheduler, give it a queue with a guaranteed "
      "share and preemption."};
  if (latest.engine == "mapreduce") fix.conf["mapreduce.job.priority"] = priority;
  // spark.yarn.priority came in Spark 3.0.
  if (latest.engine == "spark" && !latest.version.starts_with("2.")) fix.conf["spark.yarn.priority"] = priority;
  return fix;
}

}  // namespace

void find_core_waits(const Fleet& fleet, Draft& draft) {
  const std::vector<bool> pinned = core_and_upstream(fleet);
  for (const Job* job : fleet.selected) {
    const Runs waits = runs_where(job->runs, waited);
    if (!job->core || waits.empty() || waits.size() * 3 < job->runs.size()) continue;
    const auto examined = waits.end() - static_cast<std::ptrdiff_t>(std::min(waits.size(), kWaitsExamined));

    std::vector<std::pair<const Job*, Runs>> ahead;
    std::int64_t highest = 0;
    for (const Job& other : fleet.jobs) {
      if (pinned[other.index]) continue;
      Runs runs = runs_where(other.runs, [&](const Run& run) {
        return std::any_of(examined, waits.end(), [&](const Run* waiter) { return held_room_before(run, *waiter); });
      });
      for (const Run* run : runs) highest = std::max(highest, run->priority.value_or(0));
      if (!runs.empty()) ahead.emplace_back(&other, std::move(runs));
    }
    if (ahead.empty()) continue;
    sort_descending(ahead, [&](const auto& other) { return fleet.totals(other.second).used; });

    CoreWait found{job->ref(waits), *median_of(waits, &Run::wait), job->latest().priority};
    for (const auto& [other, runs] : ahead) found.behind.push_back(other->ref(runs));
    Proposal proposal{{"priority",
                       Effort::Schedule,
                       fmt::format("Let the core job {} go first", job->name),
                       fmt::format("it waited {} in {} of {}, behind {}", format_duration(found.median_wait),
                                   waits.size(), counted(std::ssize(job->runs), "run"), listed(found.behind)),
                       priority_fix(job->latest(), highest),
                       {found.job}}};
    for (const Run* run : waits) proposal.claims.push_back({run, 0, run->wait});
    draft.proposals.push_back(std::move(proposal));
    draft.result.schedule.core_waits.push_back(std::move(found));
  }
  sort_descending(draft.result.schedule.core_waits, [](const CoreWait& found) { return found.median_wait; });
}

}  // namespace jobdoc::fleet
