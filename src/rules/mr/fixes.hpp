#pragma once

// Settings that more than one MapReduce rule computes.

#include "support.hpp"

namespace jobdoc::rules::mapreduce {

// Adds a setting unless it is already in force.
void advise(Fix& fix, const Run& run, const std::string& key, const std::string& value);
void advise(Fix& fix, const Run& run, const std::string& key, std::int64_t value);

double heap_mb(const Run& run, const PhaseRun& phase);
// The next size that YARN grants.
std::int64_t container_for(const Run& run, const PhaseRun& phase, double needed_mb);
void resize(Fix& fix, const Run& run, const PhaseRun& phase, std::int64_t container_mb, double new_heap_mb);
// Doubles the heap, and the container where it must; says so.
std::string double_heap(Fix& fix, const Run& run, const PhaseRun& phase);

// Shares a phase's work among `factor` times the tasks; says how, or nothing if no setting can.
std::string split_work(Fix& fix, const Run& run, const PhaseRun& phase, std::int64_t factor);
// What that saves. Unknown for a phase that already ran in waves: it would need more containers than it got.
Saving split_saving(const PhaseRun& phase, std::int64_t factor);
// Makes splits of about `size` from files of any size; says what else it takes.
std::string combine_splits(Fix& fix, const Run& run, Bytes size);

}  // namespace jobdoc::rules::mapreduce
