#pragma once

#include "load.hpp"

namespace jobdoc::fleet {

struct Plan {
  std::vector<Move> moves;
  DayProfile load{};  // After them.
};

// Shifts daily jobs by whole hours out of the peak, until it is down to `target_mb` or no move helps.
Plan plan_moves(const Fleet& fleet, const Load& load, double target_mb);

}  // namespace jobdoc::fleet
