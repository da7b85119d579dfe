#pragma once

#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "jobdoc/fleet/run.hpp"
#include "jobdoc/fleet/scope.hpp"
#include "jobdoc/model/yarn_app.hpp"

namespace jobdoc::fleet {

struct Sighting {
  Run run;
  std::pair<std::size_t, std::size_t> place;  // The input, and the line in it: decides between equal sightings.
};

// Each run once, oldest first, completed by the ResourceManager's records and with the runs that only those show.
std::vector<Run> merge(std::deque<Sighting> sightings, const std::vector<yarn::App>& apps, const Scope& scope);

}  // namespace jobdoc::fleet
