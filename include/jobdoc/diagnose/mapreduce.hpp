#pragma once

#include "jobdoc/config/settings.hpp"
#include "jobdoc/model/mr_job.hpp"

namespace jobdoc {

Report diagnose_job(const mr::Job& job, const Settings& settings);

}  // namespace jobdoc
