#pragma once

// The results of `jobdoc files`, `queues` and `quota`, in each format.

#include <cstddef>
#include <string>

#include "jobdoc/render/document.hpp"
#include "jobdoc/render/junit.hpp"
#include "jobdoc/storage/warehouse.hpp"
#include "jobdoc/tenancy/queues.hpp"
#include "jobdoc/tenancy/quota.hpp"

namespace jobdoc::render {

// Ranks `top` tables, and explains the worst few. `all` ranks and explains every one.
Document warehouse_document(const storage::Warehouse& warehouse, std::size_t top, bool all);
std::string warehouse_json(const storage::Warehouse& warehouse);
std::string warehouse_csv(const storage::Warehouse& warehouse);
TestSuite warehouse_suite(const storage::Warehouse& warehouse, Severity fail_on);
// One Spark SQL script that compacts every table with a finding, or `all` that would gain.
std::string compaction_script(const storage::Warehouse& warehouse, bool all);

Document queues_document(const tenancy::QueueReport& report, bool all);
std::string queues_json(const tenancy::QueueReport& report);
std::string queues_csv(const tenancy::QueueReport& report);
TestSuite queues_suite(const tenancy::QueueReport& report, Severity fail_on);

Document quota_document(const tenancy::QuotaReport& report, bool all);
std::string quota_json(const tenancy::QuotaReport& report);
std::string quota_csv(const tenancy::QuotaReport& report);
TestSuite quota_suite(const tenancy::QuotaReport& report, Severity fail_on);
Document plan_document(const tenancy::QuotaReport& report);
std::string plan_json(const tenancy::QuotaReport& report);

}  // namespace jobdoc::render
