#include "jobdoc/diagnose/conclude.hpp"
#include "jobdoc/diagnose/diagnose.hpp"
#include "jobdoc/diagnose/mapreduce.hpp"
#include "jobdoc/mapreduce/load.hpp"
#include "jobdoc/report/report_json.hpp"
#include "jobdoc/rules/mr_rules.hpp"
#include "profile.hpp"

namespace jobdoc {

Report diagnose_job(const mr::Job& job, const Settings& settings) {
  const mr::Run run(job);
  Report report = mr::describe(run);
  std::vector<rules::Verdict> verdicts;
  for (const rules::MrRule& rule : rules::mr_rules()) {
    run_rule(rule, settings, verdicts, [&](const rules::Thresholds& limits) { return rule.check(run, limits); });
  }
  conclude(report, std::move(verdicts), settings);
  make_publishable(report);
  return report;
}

Report diagnose_mapreduce(const std::string& input, const Settings& settings, io::Storage& storage) {
  return diagnose_job(mr::load(input, settings, storage), settings);
}

}  // namespace jobdoc
