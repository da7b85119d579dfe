#pragma once

#include <string>

#include "jobdoc/config/settings.hpp"
#include "jobdoc/io/storage.hpp"
#include "jobdoc/model/report.hpp"

namespace jobdoc {

// One input, as the user typed it, into one report. Both throw InputError, and can run on several threads at once.
Report diagnose_spark(const std::string& input, const Settings& settings, io::Storage& storage);
Report diagnose_mapreduce(const std::string& input, const Settings& settings, io::Storage& storage);

}  // namespace jobdoc
