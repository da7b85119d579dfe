#include "jobdoc/rules/registry.hpp"

#include "jobdoc/rules/mr_rules.hpp"
#include "jobdoc/rules/spark_rules.hpp"

namespace jobdoc::rules {

const std::vector<const RuleInfo*>& all_rules() {
  static const std::vector<const RuleInfo*> rules = [] {
    std::vector<const RuleInfo*> both;
    for (const RuleInfo& rule : spark_rules()) both.push_back(&rule);
    for (const RuleInfo& rule : mr_rules()) both.push_back(&rule);
    return both;
  }();
  return rules;
}

const RuleInfo* find_rule(std::string_view id) {
  for (const RuleInfo* rule : all_rules()) {
    if (rule->id == id) return rule;
  }
  return nullptr;
}

}  // namespace jobdoc::rules
