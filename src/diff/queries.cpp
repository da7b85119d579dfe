#include <set>

#include "comparison.hpp"
#include "jobdoc/util/text.hpp"
#include "operators.hpp"

namespace jobdoc::diff {
namespace {

using PlanWords = std::set<std::string>;

std::vector<PlanWords> plan_words(const std::vector<QuerySummary>& queries) {
  std::vector<PlanWords> all;
  for (const QuerySummary& query : queries) {
    PlanWords& words = all.emplace_back();
    for (const PlanOperator& node : query.plan) words.insert(without_digits(node.name + node.detail));
  }
  return all;
}

double shared_part(const PlanWords& a, const PlanWords& b) {
  const auto shared = std::count_if(a.begin(), a.end(), [&](const std::string& word) { return b.contains(word); });
  return ratio(as_double(shared), as_double(std::max(a.size(), b.size())));
}

// The operators of `plan` that shape its cost and that `other` lacks.
std::vector<std::int64_t> only_in(const QuerySummary& plan, const QuerySummary& other) {
  std::multiset<std::string> spare;
  for (const PlanOperator& node : other.plan) spare.insert(operator_label(node));
  std::vector<std::int64_t> ids;
  for (const PlanOperator& node : plan.plan) {
    if (role_of(node) == Role::Minor) continue;
    if (const auto twin = spare.find(operator_label(node)); twin != spare.end()) {
      spare.erase(twin);
    } else {
      ids.push_back(node.id);
    }
  }
  return ids;
}

}  // namespace

std::vector<QueryChange> compare_queries(const Runs& runs) {
  const auto& before = runs.before.queries;
  const auto& after = runs.after.queries;
  const auto before_words = plan_words(before);
  const auto after_words = plan_words(after);
  const auto likeness = [&](std::size_t b, std::size_t a) {
    const double plan = shared_part(before_words[b], after_words[a]);
    const bool same_result = before[b].fingerprint == after[a].fingerprint;
    const bool same_place = before[b].description == after[a].description;
    if (!same_result && plan < (same_place ? 0.25 : 0.6)) return 0.0;
    return (same_result ? 2 : 0) + (same_place ? 0.5 : 0) + plan;
  };

  std::vector<QueryChange> changes;
  for (const Match& match : match_by(before.size(), after.size(), likeness)) {
    QueryChange& change = changes.emplace_back();
    if (match.before) {
      const QuerySummary& query = before[*match.before];
      change = {query.description, {query.id, {}}, {query.wall, {}}};
    }
    if (match.after) {
      const QuerySummary& query = after[*match.after];
      change.description = query.description;
      change.id.after = query.id;
      change.wall.after = query.wall;
    }
    // What a shortened plan lacks may only have been left out.
    if (match.known() && before[*match.before].operators_left_out + after[*match.after].operators_left_out == 0) {
      change.removed = only_in(before[*match.before], after[*match.after]);
      change.added = only_in(after[*match.after], before[*match.before]);
    }
  }
  return changes;
}

}  // namespace jobdoc::diff
