#include <fmt/core.h>

#include "observation.hpp"

namespace jobdoc::diff {
namespace {

constexpr double kNoiseShare = 0.03;
constexpr std::size_t kMostReasons = 8;
constexpr std::size_t kMostEffects = 4;

// A cause, and then its effects.
using Chain = std::vector<const Observation*>;

bool in_same_stages(const Observation& a, const Observation& b) {
  if (a.stages.empty() || b.stages.empty()) return true;
  return std::any_of(b.stages.begin(), b.stages.end(),
                     [&](const auto& stage) { return a.stages.contains(stage.first); });
}

// More data and fewer cores come with an estimate. They do not explain a stage that is slower by far more than that.
bool is_enough_for(const Observation& cause, const Observation& effect) {
  const bool estimated = cause.aspect == Aspect::DataSize || cause.aspect == Aspect::Cores;
  const bool mere_speed = effect.aspect == Aspect::TaskSpeed || effect.aspect == Aspect::Cores;
  if (!estimated || !mere_speed || effect.kind != ReasonKind::Stages) return true;
  const auto& [stage, change] = *effect.stages.begin();
  return cause.stages.contains(stage) && 2 * abs(cause.stages.at(stage)) >= abs(change);
}

bool leads_to(const Observation& cause, const Observation& effect) {
  // A finding puts a name to what was observed.
  const bool names_it = effect.kind == ReasonKind::Finding && cause.kind != ReasonKind::Finding &&
                        effect.aspect != Aspect::None && effect.aspect == cause.aspect;
  const bool drives =
      cause.drives.contains(effect.aspect) && (cause.kind != effect.kind || cause.aspect != effect.aspect);
  return (names_it || drives) && in_same_stages(cause, effect) && is_enough_for(cause, effect);
}

// An effect goes to its nearest cause, which is the last observed; of several settings, to the first.
std::vector<Chain> link(const Observations& seen) {
  std::vector<Chain> chains;
  for (const Observation& effect : seen) {
    Chain* owner = nullptr;
    const Observation* nearest = nullptr;
    for (Chain& chain : chains) {
      for (const Observation* cause : chain) {
        if (!leads_to(*cause, effect)) continue;
        if (nearest == nullptr || (cause > nearest && cause->kind != ReasonKind::Setting)) {
          nearest = cause;
          owner = &chain;
        }
      }
    }
    (owner != nullptr ? *owner : chains.emplace_back()).push_back(&effect);
  }
  return chains;
}

// A stage counts once, with the most that any observation explains of it.
Millis time_of(const Chain& chain) {
  std::map<std::size_t, Millis> parts;
  Millis sum{};
  for (const Observation* observation : chain) {
    sum += observation->outside;
    for (const auto& [stage, part] : observation->stages) {
      if (abs(part) > abs(parts[stage])) parts[stage] = part;
    }
  }
  for (const auto& [stage, part] : parts) sum += part;
  return sum;
}

Reason reason_of(const Chain& chain) {
  Reason reason{chain.front()->kind, chain.front()->text};
  if (const Millis time = time_of(chain); time != 0ms) reason.time = time;
  std::size_t told = 0;
  for (auto effect = chain.begin() + 1; effect != chain.end(); ++effect) {
    if ((*effect)->kind == ReasonKind::Finding || told++ < kMostEffects) reason.effects.push_back((*effect)->text);
  }
  return reason;
}

std::optional<Reason> outcome_reason(const Runs& runs, const Diff& diff) {
  const Outcome before = runs.before.outcome;
  const Outcome after = runs.after.outcome;
  if (before == after || (diff.before.did_its_work() && diff.after.did_its_work())) return std::nullopt;
  Reason reason{ReasonKind::Outcome,
                fmt::format("the later run {} and the earlier {}, so they did not do the same work",
                            outcome_words(after), outcome_words(before))};
  for (const Finding& finding : (after == Outcome::Succeeded ? runs.before : runs.after).findings) {
    if (finding.cause && reason.effects.empty()) reason.effects.push_back(finding.rule + ": " + finding.title);
  }
  return reason;
}

}  // namespace

std::string_view outcome_words(Outcome outcome) {
  return std::array{"succeeded", "failed", "was killed", "has no end"}.at(static_cast<std::size_t>(outcome));
}

std::vector<Reason> explain(const Runs& runs, const Diff& diff) {
  const Millis before = length_of(runs.before).value_or(0ms);
  const Millis after = length_of(runs.after).value_or(0ms);
  const Scene scene{runs, diff, std::max(scaled(std::max(before, after), kNoiseShare), 100ms)};
  Observations seen;
  for (const auto observe : {observe_setup, observe_data, observe_plans, observe_output, observe_stages,
                             observe_outside, observe_findings}) {
    observe(scene, seen);
  }

  std::vector<Reason> reasons;
  for (const Chain& chain : link(seen)) {
    Reason reason = reason_of(chain);
    const bool trifle = reason.kind == ReasonKind::Stages && abs(reason.time.value_or(0ms)) < scene.noise;
    if (!trifle) reasons.push_back(std::move(reason));
  }
  // A change that someone made and that left a trace counts as more than noise, however little time it moved. One that
  // pulls against the run's change does not explain it.
  const auto weight = [&](const Reason& reason) {
    const Millis time = reason.time.value_or(0ms);
    const bool made = reason.kind <= ReasonKind::Plan && (!reason.effects.empty() || reason.time);
    const bool against = (time > 0ms) != (after > before) && abs(after - before) >= scene.noise;
    return abs(time) / (against ? 4 : 1) + (made ? 2 * scene.noise : 0ms);
  };
  std::stable_sort(reasons.begin(), reasons.end(),
                   [&](const Reason& a, const Reason& b) { return weight(a) > weight(b); });
  if (auto outcome = outcome_reason(runs, diff)) reasons.insert(reasons.begin(), std::move(*outcome));
  if (reasons.size() > kMostReasons) reasons.resize(kMostReasons);
  return reasons;
}

}  // namespace jobdoc::diff
