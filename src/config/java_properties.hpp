#pragma once

#include <string_view>

#include "jobdoc/model/verdict.hpp"

namespace jobdoc {

// The format of spark-defaults.conf.
Conf parse_java_properties(std::string_view text);

}  // namespace jobdoc
