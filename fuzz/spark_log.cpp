// An event log, through the whole diagnosis.
#include "jobdoc/diagnose/spark_report.hpp"
#include "saved_report.hpp"
#include "spark/log_finder.hpp"

void fuzz(const std::string& input) {
  using namespace jobdoc;
  require_saves(spark_report(spark::load_stream(io::memory_stream(input), "-", {"", 1}), Settings()));
}
