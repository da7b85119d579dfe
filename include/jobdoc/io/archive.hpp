#pragma once

#include <functional>
#include <string>

#include "jobdoc/io/stream.hpp"

namespace jobdoc::io {

// Calls `visit` with the decompressed content of each file in a zip or tar, in stored order and through nested
// archives, without macOS litter. A stream that is no archive is visited once, under `name`. `content` lives for the
// call.
void for_each_member(StreamPtr stream, const std::string& name,
                     const std::function<void(const std::string& name, StreamPtr content)>& visit);

}  // namespace jobdoc::io
