// What the run was given: settings, the engine's version and cores.

#include <fmt/core.h>

#include "jobdoc/util/text.hpp"
#include "observation.hpp"

namespace jobdoc::diff {
namespace {

// What a setting can change, by a part of its lower-case key. The first row that fits counts.
Aspects aspects_set_by(std::string_view key) {
  using enum Aspect;
  static const std::vector<std::pair<std::vector<std::string_view>, Aspects>> kLevers{
      {{"broadcastjointhreshold", "prefersortmergejoin", "auto.convert.join", "cbo.", "mapjoin"}, {JoinMethod}},
      {{"skewjoin"}, {SkewHandling, Skew}},
      {{"adaptive.enabled"}, {JoinMethod, SkewHandling, TaskCount}},
      {{"shuffle.partitions", "parallelism", "partitionsize", "coalescepartitions", "job.reduces", "reducer"},
       {TaskCount, FilesWritten}},
      {{"maxpartitionbytes", "opencostinbytes", "split.m", "job.maps"}, {TaskCount}},
      {{"maxrecordsperfile", "hive.merge"}, {FilesWritten}},
      {{"io.sort.", "sort.spill", "buffer.percent"}, {Spill}},
      {{"driver.", "app.mapreduce.am."}, {}},
      {{"memory", "javaoptions", "opts"}, {Gc, Spill, Memory, Retries}},
      {{"executor.instances", "cores", "dynamicallocation", "task.cpus", "running.", "spark.master"}, {Cores}},
      {{"speculat"}, {Skew}},
      {{"compress", "serializer", "combine"}, {Shuffle, TaskSpeed}},
      {{"queue", "priority", "slowstart", "ubertask"}, {Waiting, Cores}},
      {{"timeout", "maxfailures", "maxattempts"}, {Retries}},
  };
  const std::string lower = to_lower(key);
  for (const auto& [parts, aspects] : kLevers) {
    if (std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return contains(lower, part); })) {
      return aspects;
    }
  }
  return {};
}

// Settings that pull the same lever are one change, led by one that both runs set.
void observe_settings(const Diff& diff, Observations& seen) {
  std::vector<SettingChange> settings = diff.settings;
  const auto prominence = [](const SettingChange& setting) {
    return std::pair(setting.value.known(), setting.key.ends_with("enabled") || contains(setting.key, "memory"));
  };
  std::stable_sort(settings.begin(), settings.end(),
                   [&](const SettingChange& a, const SettingChange& b) { return prominence(a) > prominence(b); });
  std::vector<std::pair<Aspects, std::vector<const SettingChange*>>> levers;
  for (const SettingChange& setting : settings) {
    const Aspects drives = aspects_set_by(setting.key);
    auto lever = std::find_if(levers.begin(), levers.end(), [&](const auto& entry) { return entry.first == drives; });
    if (lever == levers.end()) lever = levers.insert(lever, {drives, {}});
    lever->second.push_back(&setting);
  }
  for (const auto& [drives, changed] : levers) {
    std::string text = describe_setting(*changed[0]);
    if (changed.size() == 2) text += ", and " + describe_setting(*changed[1]);
    if (changed.size() > 2) text += fmt::format(", and {} more settings changed", changed.size() - 1);
    seen.push_back({ReasonKind::Setting, Aspect::None, text, drives});
  }
}

double most_cores(const Report& report) {
  if (report.sizing) return as_double(report.sizing->executors) * as_double(report.sizing->cores_per_executor);
  if (!report.usage || report.usage->cores_held.empty()) return 0;
  return *std::max_element(report.usage->cores_held.begin(), report.usage->cores_held.end());
}

void observe_executors(const Scene& scene, Observations& seen) {
  const double before = most_cores(scene.runs.before);
  const double after = most_cores(scene.runs.after);
  if (std::min(before, after) < 1 || !differs(before, after, 1.1, 1.0)) return;
  const Change<std::int64_t>& executors = scene.diff.resources.executors;
  Observation cores{ReasonKind::Executors,
                    Aspect::Cores,
                    fmt::format("{} cores: {:.0f} instead of {:.0f}", after < before ? "fewer" : "more", after, before),
                    {Aspect::Cores}};
  if (executors.known() && executors.changed()) {
    cores.text = fmt::format("{} executors: {} instead of {} ({:.0f} cores instead of {:.0f})",
                             executors.after < executors.before ? "fewer" : "more", *executors.after, *executors.before,
                             after, before);
  }
  for (std::size_t i = 0; i < scene.diff.stages.size(); ++i) {
    const StageChange& stage = scene.diff.stages[i];
    if (!stage.group.known()) continue;
    const double tasks = ratio(stage.group.after->volume.tasks, stage.group.after->count);
    const double slowdown = ratio(std::min(tasks, before), std::min(tasks, after));
    if (tasks > 0) cores.stages[i] = explained_part(stage, scaled(stage.group.before->share, slowdown - 1));
  }
  seen.push_back(std::move(cores));
}

}  // namespace

void observe_setup(const Scene& scene, Observations& seen) {
  using enum Aspect;
  observe_settings(scene.diff, seen);
  const Change<std::string> version{scene.diff.before.version, scene.diff.after.version};
  if (version.known() && version.changed()) {
    seen.push_back({ReasonKind::Version,
                    None,
                    fmt::format("{} went from {} to {}", scene.diff.engine == Engine::Spark ? "Spark" : "Hadoop",
                                *version.before, *version.after),
                    {JoinMethod, SkewHandling}});
  }
  if (scene.diff.engine == Engine::Spark) observe_executors(scene, seen);
}

}  // namespace jobdoc::diff
