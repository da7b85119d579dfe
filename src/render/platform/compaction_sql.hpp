#pragma once

#include <string>

#include "jobdoc/storage/warehouse.hpp"

namespace jobdoc::render {

// Spark SQL, or HiveQL for a major compaction. Empty when the table has no compaction.
std::string compaction_sql(const storage::Table& table, const storage::FileSettings& settings);
// What keeps the small files from coming back, in the same language.
std::string prevention_sql(const storage::Table& table, const storage::FileSettings& settings);
// Empty unless the table's format can sort that way.
std::string z_order_sql(const storage::Table& table);

}  // namespace jobdoc::render
