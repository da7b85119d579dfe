#pragma once

#include <string>
#include <vector>

#include "jobdoc/render/document.hpp"
#include "jobdoc/rules/rule.hpp"

namespace jobdoc::render {

// Each shows the switches and thresholds as the user has set them.
Document rule_list(const std::vector<const rules::RuleInfo*>& list, const Settings& settings);
Document rule_page(const rules::RuleInfo& rule, const Settings& settings);
std::string rules_json(const std::vector<const rules::RuleInfo*>& list, const Settings& settings);

}  // namespace jobdoc::render
