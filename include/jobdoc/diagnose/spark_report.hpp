#pragma once

#include "jobdoc/config/settings.hpp"
#include "jobdoc/model/report.hpp"
#include "jobdoc/model/spark_app.hpp"

namespace jobdoc {

Report spark_report(const spark::App& app, const Settings& settings);

}  // namespace jobdoc
