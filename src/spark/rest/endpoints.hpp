#pragma once

#include <string>

#include "jobdoc/io/http.hpp"
#include "jobdoc/spark/discover.hpp"

namespace jobdoc::spark::rest {

// From the JSON endpoints under `url`, which is the attempt's own.
App load_endpoints(const std::string& url, const ListedAttempt& attempt, io::Http& http);

}  // namespace jobdoc::spark::rest
