#pragma once

#include "jobdoc/yarn/scheduler.hpp"

namespace jobdoc::yarn {

Resources read_resources(json::Value resources);
// The queues of a /scheduler reply, sized by a /metrics reply. Throws InputError.
Scheduler read_scheduler_tree(json::Value scheduler_reply, json::Value metrics_reply);

}  // namespace jobdoc::yarn
