#pragma once

#include "jobdoc/analysis/spark/facts.hpp"
#include "jobdoc/model/report.hpp"

namespace jobdoc::spark_profile {

using namespace spark_analysis;

// Both keep what the report's findings point at, and then the costliest.
StageSummaries summarise_stages(const Facts& facts, const std::vector<Finding>& findings);
std::vector<QuerySummary> summarise_queries(const Facts& facts, const std::vector<Finding>& findings);

std::vector<Dataset> datasets_read(const Facts& facts);
std::vector<Dataset> datasets_written(const Facts& facts);
Conf listed_settings(const App& app);

}  // namespace jobdoc::spark_profile
