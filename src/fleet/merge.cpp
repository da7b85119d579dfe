#include "merge.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "jobdoc/mapreduce/ids.hpp"
#include "jobdoc/util/redact.hpp"
#include "jobdoc/util/text.hpp"
#include "jobdoc/util/unicode.hpp"

namespace jobdoc::fleet {
namespace {

// YARN's ids are unique, and a MapReduce job is its application. Other ids, such as a standalone master's, can repeat
// between clusters.
std::string application_of(const Run& run) {
  if (const auto id = mr::parse_job_id(run.id)) return id->text("application");
  const std::string start = run.started ? std::to_string(run.started->time_since_epoch() / 1s) : "";
  return (run.id.empty() ? run.name : run.id) + "\n" + start;
}

std::int64_t attempt_number(const Run& run) { return parse_integer(run.attempt).value_or(1); }

auto completeness(const Run& run) {
  return std::tuple(run.judged, run.outcome != Outcome::Incomplete, -run.gaps, run.used_by_all_attempts, run.duration);
}

Run run_of(const yarn::App& app) {
  const auto shown = [](const std::string& text) { return valid_utf8(redact(text)); };
  Run run{.id = shown(app.id),
          .name = shown(app.name),
          .user = shown(app.user),
          .engine = shown(to_lower(app.type)),
          .started = app.submitted};
  if (app.submitted && app.finished >= app.submitted) run.duration = *app.finished - *app.submitted;
  return run;
}

// YARN counts for the whole application, so each attempt gets the part that its length suggests.
void share_out(std::span<Run> attempts, std::optional<MbSeconds> memory, std::optional<CoreSeconds> cores) {
  const auto length = [](const Run& run) { return std::max(run.duration.value_or(0ms), 1ms); };
  Millis total{};
  for (const Run& run : attempts) total += length(run);
  for (Run& run : attempts) {
    const double share = ratio(length(run), total);
    if (memory && run.used && scaled(*memory, share) > *run.used) {
      // What YARN adds, such as the application master, is no part of what a finding saves.
      for (RunFinding& finding : run.findings) finding.saved_share *= ratio(*run.used, scaled(*memory, share));
    }
    if (memory) run.used = scaled(*memory, share);
    if (cores) run.cores = scaled(*cores, share);
    if (run.wasted && run.used) run.wasted = std::min(run.wasted, run.used);
  }
}

void add_record(std::span<Run> attempts, const yarn::App& app) {
  for (Run& run : attempts) {
    run.queue = valid_utf8(redact(app.queue));
    run.priority = app.priority;
  }
  if (app.outcome != Outcome::Incomplete) attempts.back().outcome = app.outcome;
  Run& first = attempts.front();
  if (app.submitted && app.launched >= app.submitted) {
    const Millis queued = *app.launched - *app.submitted;
    // A MapReduce job's own wait starts at its submission. Spark's starts later, when the driver asks for executors.
    first.wait =
        first.engine == "spark" ? first.wait.value_or(0ms) + queued : std::max(first.wait.value_or(0ms), queued);
  }
  // A ResourceManager that restarted reports 0 for what ran before.
  if (app.memory > MbSeconds() || !first.used) share_out(attempts, app.memory, app.vcores);
}

void complete(std::span<Run> attempts, const yarn::App* app) {
  for (Run& run : attempts) run.retried = &run != &attempts.back();
  const auto whole =
      std::find_if(attempts.rbegin(), attempts.rend(), [](const Run& run) { return run.used_by_all_attempts; });
  if (whole != attempts.rend()) share_out(attempts, whole->used, whole->cores);
  if (app != nullptr) add_record(attempts, *app);
}

// A job asks for the queue etl, and YARN records root.etl or root.batch.etl. Where only one queue fits, they are one.
void unify_queues(std::vector<Run>& runs) {
  std::map<std::string, std::string> full_names;
  for (const Run& run : runs) full_names.try_emplace(run.queue, run.queue);
  for (auto& [queue, full_name] : full_names) {
    const std::string ending = "." + queue;
    const auto fits = [&](const auto& other) {
      return other.first.starts_with("root.") && other.first.ends_with(ending);
    };
    if (std::count_if(full_names.begin(), full_names.end(), fits) == 1) {
      full_name = std::find_if(full_names.begin(), full_names.end(), fits)->first;
    }
  }
  for (Run& run : runs) run.queue = full_names[run.queue];
}

}  // namespace

std::vector<Run> merge(std::deque<Sighting> sightings, const std::vector<yarn::App>& apps, const Scope& scope) {
  std::map<std::string, std::map<std::int64_t, Sighting*>> applications;
  for (Sighting& sighting : sightings) {
    Sighting*& kept = applications[application_of(sighting.run)][attempt_number(sighting.run)];
    if (kept == nullptr ||
        std::pair(completeness(sighting.run), kept->place) > std::pair(completeness(kept->run), sighting.place))
      kept = &sighting;
  }
  std::map<std::string, const yarn::App*> records;
  for (const yarn::App& app : apps) {
    const std::string id = application_of({.id = app.id, .started = app.submitted});
    records[id] = &app;
    if (!applications.contains(id) && scope.needs(app.submitted))
      applications[id][1] = &sightings.emplace_back(Sighting{run_of(app)});
  }

  std::vector<Run> runs;
  runs.reserve(sightings.size());
  for (const auto& [id, attempts] : applications) {
    for (const auto& [number, sighting] : attempts) runs.push_back(std::move(sighting->run));
    const auto record = records.find(id);
    complete(std::span(runs).last(attempts.size()), record == records.end() ? nullptr : record->second);
  }
  sightings.clear();
  unify_queues(runs);
  std::stable_sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) { return a.started < b.started; });
  return runs;
}

}  // namespace jobdoc::fleet
