#pragma once

#include "support.hpp"

namespace jobdoc::rules::mapreduce {

struct Advice {
  Cause cause = Cause::Unknown;
  std::string what;  // Follows its subject: "ran out of heap".
  Fix fix;
};

Advice advise_on_task(const Run& run, const Attempt& attempt, analysis::Signature signature);
// For a job that ended for a reason outside its tasks: its master, its set-up or commit, or a kill.
Advice advise_on_job(const Run& run);

}  // namespace jobdoc::rules::mapreduce
