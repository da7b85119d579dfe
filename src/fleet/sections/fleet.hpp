#pragma once

// The runs of one period, grouped into jobs and linked by the tables that they read and write.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "jobdoc/fleet/clock.hpp"
#include "jobdoc/fleet/result.hpp"
#include "jobdoc/util/stats.hpp"

namespace jobdoc::fleet {

using Runs = std::vector<const Run*>;  // Oldest first.

struct Table;

// The runs of one user whose names differ only in dates and ids.
struct Job {
  std::size_t index = 0;
  std::string name;
  std::optional<std::string> team;
  Runs runs;
  bool selected = true;  // By the filters. The others only count as load, readers and writers.
  bool core = false;
  bool interactive = false;  // A shell or server: its runs share a name, and not their work.
  bool check = false;        // Of data quality.
  bool stopped = false;      // It has missed several of its usual runs, so there is nothing left to fix.
  std::vector<const Table*> reads;
  std::vector<const Table*> writes;

  const Run& latest() const { return *runs.back(); }
  JobRef ref(const Runs& evidence) const;
};

struct Touch {
  const Job* job;
  const Run* run;
  const DataUse* use;
  bool direct = true;  // False for a read of a folder above or below the table.
};

struct Table {
  std::string name;
  std::vector<std::string> folders;
  std::vector<Touch> writes;  // Oldest first, by runs that did not fail.
  std::vector<Touch> reads;

  bool is(const Patterns& patterns) const;
};

class Fleet {
 public:
  Fleet(const std::vector<Run>& all, const Period& period, const Scope& scope, const FleetSettings& fleet_settings,
        const Prices& unit_prices);
  Fleet(const Fleet&) = delete;

  const FleetSettings& settings;
  const Prices& prices;
  const Clock clock;
  std::deque<Job> jobs;  // By name and user.
  std::vector<const Job*> selected;
  std::deque<Table> tables;
  std::optional<Instant> first_start;  // Of all runs: how far back, and how late, the logs can see.
  std::optional<Instant> last_end;

  Runs selected_runs() const;
  Totals totals(const Runs& runs) const;
  // The time from then to the end of the logs, without the days of which they hold nothing.
  Millis watched_since(Instant time) const;
  // The table that a read or write of one of the fleet's runs names.
  const Table& table_of(const DataUse& use) const { return *table_of_use_.at(&use); }

 private:
  void link_tables();
  std::vector<std::int64_t> days_with_runs_;
  std::unordered_map<const DataUse*, Table*> table_of_use_;
};

RunIds ids_of(const Runs& runs);

template <class Test>
Runs runs_where(const Runs& runs, Test test) {
  Runs kept;
  for (const Run* run : runs) {
    if (test(*run)) kept.push_back(run);
  }
  return kept;
}

template <class T>
void add_known(std::optional<T>& sum, const std::optional<T>& amount, double share = 1) {
  if (amount) sum = sum.value_or(T()) + scaled(*amount, share);
}

template <class T>
Distribution known_values(const Runs& runs, std::optional<T> Run::*member) {
  std::vector<double> values;
  for (const Run* run : runs) {
    if (run->*member) values.push_back(as_double(*(run->*member)));
  }
  return Distribution(std::move(values));
}

template <class T>
std::optional<T> median_of(const Runs& runs, std::optional<T> Run::*member) {
  const Distribution values = known_values(runs, member);
  return values.empty() ? std::nullopt : std::optional(from_double<T>(values.median()));
}

// Stable, so that equal items keep the order of their names. An unknown key comes last.
template <class Item, class Key>
void sort_descending(std::vector<Item>& items, Key key) {
  std::vector<std::pair<double, std::size_t>> order;
  for (const Item& item : items) {
    const std::optional amount = key(item);
    order.emplace_back(amount ? -as_double(*amount) : 1e300, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& [amount, index] : order) sorted.push_back(std::move(items[index]));
  items = std::move(sorted);
}

// A table's touches, by job, in the order of the jobs.
std::vector<std::vector<Touch>> by_job(std::vector<Touch> touches);
Runs runs_of(const std::vector<Touch>& touches);

}  // namespace jobdoc::fleet
