#pragma once

#include <string>

#include "../target.hpp"
#include "jobdoc/config/settings.hpp"
#include "jobdoc/io/http.hpp"
#include "jobdoc/model/spark_app.hpp"

namespace jobdoc::spark {

// From `target.server`, a History Server or a running application's UI, by the way that Settings::via names. A target
// with no id is the server's only application.
App load_from_server(const Target& target, const Settings& settings, io::Http& http);

}  // namespace jobdoc::spark
