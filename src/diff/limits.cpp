#include "jobdoc/diff/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jobdoc::diff {
namespace {

std::optional<std::string> why_not_comparable(const Diff& diff) {
  if (!diff.after.did_its_work()) return fmt::format("the later run {}", outcome_words(diff.after.outcome));
  if (!diff.before.did_its_work()) return fmt::format("the earlier run {}", outcome_words(diff.before.outcome));
  return std::nullopt;
}

template <class T, class Format>
GateResult limit_growth(const Diff& diff, const char* gate, std::string_view what, const Change<T>& amount,
                        std::optional<double> share, std::optional<T> added, Format format) {
  if (const auto reason = why_not_comparable(diff))
    return {gate, false, fmt::format("{} cannot be judged: {}", what, *reason)};
  if (!amount.known()) {
    return {gate, false,
            fmt::format("{} cannot be judged: it is unknown for the {} run", what, amount.after ? "earlier" : "later")};
  }
  const T allowed = *amount.before + (added ? *added : scaled(*amount.before, *share));
  const std::string limit = added ? format(*added) : fmt::format("{:g}%", *share * 100);
  const std::string went =
      fmt::format("{} went from {} to {} ({:+.1f}%)", what, format(*amount.before), format(*amount.after),
                  100 * ratio(*amount.after - *amount.before, *amount.before));
  if (*amount.after <= allowed) return {gate, true, fmt::format("{}, within the limit of {}", went, limit)};
  return {gate, false,
          fmt::format("{}, which is {} over the limit of {}", went, format(*amount.after - allowed), limit)};
}

GateResult limit_new_findings(const Diff& diff, Severity least) {
  constexpr const char* kGate = "fail-on-new";
  std::string names;
  for (const FindingChange& finding : diff.findings) {
    if (!is_regression(finding, least)) continue;
    names += fmt::format("{}{} is {} ({})", names.empty() ? "" : ", ", finding.rule, name_of(finding.trend),
                         name_of(*finding.severity.after));
  }
  if (!names.empty()) return {kGate, false, fmt::format("{}; the gate is at {}", names, name_of(least))};
  if (!diff.after.did_its_work()) {
    return {kGate, false,
            fmt::format("new findings cannot be ruled out: the later run {}", outcome_words(diff.after.outcome))};
  }
  if (!diff.after.severity)
    return {kGate, false, "new findings cannot be ruled out: no rule could judge the later run"};
  return {kGate, true, fmt::format("no new finding is {} or worse", name_of(least))};
}

}  // namespace

bool is_regression(const FindingChange& finding, Severity least) {
  return finding.trend <= Trend::Worse && finding.severity.after >= least && !finding.silenced;
}

std::vector<GateResult> apply_limits(const Diff& diff, const Limits& limits) {
  const ResourceChanges& used = diff.resources;
  const auto money = [&](Money amount) { return fmt::format("{:.4g} {}", amount.count(), used.currency.value_or("")); };
  std::vector<GateResult> results;
  if (limits.time_growth || limits.time_added) {
    results.push_back(limit_growth(diff, "max-regression", "run time", diff.duration, limits.time_growth,
                                   limits.time_added, format_duration));
  }
  if (limits.core_growth) {
    results.push_back(
        limit_growth(diff, "max-core-regression", "core time", used.vcores, limits.core_growth, {}, format_core_time));
  }
  if (limits.memory_growth) {
    results.push_back(limit_growth(diff, "max-memory-regression", "memory time", used.used, limits.memory_growth, {},
                                   format_memory_time));
  }
  if (limits.cost_growth) {
    results.push_back(limit_growth(diff, "max-cost-regression", "cost", used.cost, limits.cost_growth, {}, money));
  }
  if (limits.new_findings) results.push_back(limit_new_findings(diff, *limits.new_findings));
  return results;
}

}  // namespace jobdoc::diff
