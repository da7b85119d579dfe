#pragma once

#include <string>

#include "jobdoc/config/settings.hpp"
#include "jobdoc/io/storage.hpp"
#include "jobdoc/model/spark_app.hpp"

namespace jobdoc::spark {

// `input` is an application id, a pasted URL, the location of an event log, or "-". Throws InputError.
App load(const std::string& input, const Settings& settings, io::Storage& storage);

}  // namespace jobdoc::spark
