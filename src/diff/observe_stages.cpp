// How each stage behaved.

#include <fmt/core.h>

#include "jobdoc/util/text.hpp"
#include "observation.hpp"

namespace jobdoc::diff {
namespace {

class StageObserver {
 public:
  StageObserver(const Scene& scene, std::size_t index, Observations& seen)
      : scene_(scene), index_(index), stage_(scene.diff.stages[index]), seen_(seen) {}

  void observe() {
    if (!stage_.group.known()) return observe_presence();
    if (rounds_differ(stage_.group)) return observe_rounds();
    const std::size_t known = seen_.size();
    observe_retries();
    observe_task_count();
    observe_spill();
    observe_gc();
    observe_skew();
    observe_shuffle();
    Millis explained{};
    for (std::size_t i = known; i < seen_.size(); ++i) explained = std::max(explained, abs(seen_[i].stages[index_]));
    if (2 * explained < abs(stage_.time) && abs(stage_.time) >= scene_.noise) observe_speed();
  }

 private:
  const StageGroup& before() const { return *stage_.group.before; }
  const StageGroup& after() const { return *stage_.group.after; }

  void note(Aspect aspect, const std::string& what, Millis estimate, Aspects drives = {}) {
    seen_.push_back({ReasonKind::Stages,
                     aspect,
                     stage_label(scene_.diff.engine, stage_) + " " + what,
                     std::move(drives),
                     {{index_, explained_part(stage_, estimate)}}});
  }

  void observe_presence() {
    if (abs(stage_.time) < scene_.noise) return;
    const StageGroup& group = stage_.group.after ? after() : before();
    note(Aspect::StageSet,
         fmt::format("{}: {} in {}", stage_.group.after ? "is new" : "no longer runs",
                     counted(group.volume.tasks, "task"), format_duration(group.wall)),
         stage_.time);
  }

  void observe_rounds() {
    if (abs(stage_.time) < scene_.noise) return;
    note(Aspect::StageSet,
         fmt::format("{} {} instead of {}", after().ids.empty() ? "number" : "ran",
                     after().ids.empty() ? format_count(after().count) : counted(after().count, "time"),
                     format_count(before().count)),
         stage_.time);
  }

  void observe_retries() {
    if ((before().failed_tasks > 0) == (after().failed_tasks > 0)) return;
    note(Aspect::Retries,
         fmt::format("had {} instead of {}", counted(after().failed_tasks, "failed attempt"), before().failed_tasks),
         stage_.time, {Aspect::TaskCount, Aspect::Skew, Aspect::StageSet});
  }

  void observe_task_count() {
    if (!differs<std::int64_t>(before().volume.tasks, after().volume.tasks, 1.1, 1)) return;
    const bool marked = differs<std::int64_t>(before().volume.tasks, after().volume.tasks, 1.5, 1);
    note(
        Aspect::TaskCount,
        fmt::format("ran {} instead of {}", counted(after().volume.tasks, "task"), format_count(before().volume.tasks)),
        marked ? stage_.time : 0ms,
        marked ? Aspects{Aspect::Spill, Aspect::Gc, Aspect::Skew, Aspect::Shuffle} : Aspects{});
  }

  void observe_spill() {
    const Bytes was = before().volume.spilled;
    const Bytes now = after().volume.spilled;
    if (!differs(was, now, 1.5, 16_MiB)) return;
    const auto amount = [](Bytes size) { return size == Bytes() ? "nothing" : format_size(size); };
    note(Aspect::Spill, fmt::format("spilled {} instead of {}", amount(now), amount(was)),
         now > was ? abs(stage_.time) : -abs(stage_.time), {Aspect::Gc});
  }

  void observe_gc() {
    const double was = ratio(before().volume.gc_time, before().volume.task_time);
    const double now = ratio(after().volume.gc_time, after().volume.task_time);
    if (!differs(was, now, 1.5, 0.05)) return;
    note(Aspect::Gc, fmt::format("spent {} of task time in GC instead of {}", format_percent(now), format_percent(was)),
         scaled(after().share, now) - scaled(before().share, was));
  }

  void observe_skew() {
    if (!before().slowest_task || !after().slowest_task) return;
    const auto imbalance = [](const StageGroup& group) {
      return ratio(*group.slowest_task, std::max(*group.median_task, 1ms));
    };
    const Millis change =
        (*after().slowest_task - *after().median_task) - (*before().slowest_task - *before().median_task);
    const double was = imbalance(before());
    const double now = imbalance(after());
    if (std::max(was, now) < 2 || !differs(was, now, 1.3, 0.0) ||
        4 * abs(explained_part(stage_, change)) <= abs(stage_.time))
      return;
    note(Aspect::Skew,
         fmt::format("waited {} for its slowest task instead of {} (the median task took {}, and {} before)",
                     format_duration(*after().slowest_task), format_duration(*before().slowest_task),
                     format_duration(*after().median_task), format_duration(*before().median_task)),
         change, {Aspect::Spill});
  }

  void observe_shuffle() {
    const auto moved = [](const Volume& volume) { return std::max(volume.shuffle_read, volume.shuffle_write); };
    const Bytes was = moved(before().volume);
    const Bytes now = moved(after().volume);
    if (!differs(was, now, 1.5, 16_MiB)) return;
    note(Aspect::Shuffle, fmt::format("shuffled {} instead of {}", format_size(now), format_size(was)),
         was == Bytes() ? abs(stage_.time) : scaled(before().share, ratio(now, was) - 1), {Aspect::TaskCount});
  }

  // Nothing else stands out, so say where the time went: into the tasks, or between them.
  void observe_speed() {
    const Volume& was = before().volume;
    const Volume& now = after().volume;
    const std::string took =
        fmt::format("took {} instead of {}", format_duration(after().wall), format_duration(before().wall));
    if ((after().wall > before().wall) != (stage_.time > 0ms)) return;  // Other stages moved around it.
    if (plan_change_of(scene_.diff, after()) != nullptr) return note(Aspect::TaskSpeed, took, stage_.time);
    const double task_growth = ratio(now.task_time, was.task_time) - 1;
    const double wall_growth = ratio(after().wall, before().wall) - 1;
    if (was.task_time > 0ms && ratio(task_growth, wall_growth) < 0.5) {
      return note(Aspect::Cores,
                  fmt::format("{}, with {:.1f} tasks at once instead of {:.1f}", took,
                              ratio(now.task_time, after().wall), ratio(was.task_time, before().wall)),
                  stage_.time);
    }
    if (was.cpu_time == 0ms || now.cpu_time == 0ms) return note(Aspect::TaskSpeed, took, stage_.time);
    const bool computing = ratio(now.cpu_time - was.cpu_time, now.task_time - was.task_time) >= 0.5;
    const Millis earlier = computing ? was.cpu_time : std::max(was.task_time - was.cpu_time, 0ms);
    const Millis later = computing ? now.cpu_time : std::max(now.task_time - now.cpu_time, 0ms);
    note(Aspect::TaskSpeed,
         fmt::format("{}: tasks {} {} instead of {}{}", took, computing ? "used the CPU for" : "were off the CPU for",
                     format_duration(later), format_duration(earlier),
                     computing ? "" : " (I/O, a service, Python or a busy host)"),
         stage_.time);
  }

  const Scene& scene_;
  std::size_t index_;
  const StageChange& stage_;
  Observations& seen_;
};

}  // namespace

void observe_stages(const Scene& scene, Observations& seen) {
  for (std::size_t i = 0; i < scene.diff.stages.size(); ++i) {
    const Change<StageGroup>& group = scene.diff.stages[i].group;
    const auto wall = [](const std::optional<StageGroup>& side) { return side ? side->wall : 0ms; };
    if (std::max(wall(group.before), wall(group.after)) >= scene.noise) StageObserver(scene, i, seen).observe();
  }
}

}  // namespace jobdoc::diff
