#pragma once

#include <span>
#include <string>

#include "slotbench/analysis/records.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/tables.hpp"

// The formats that programs read. docs/cluster.md lists their columns and metrics.

namespace slotbench::report {

enum class CsvRows { all, headlines };

/// A row for each headline of each run, and with `all` for each point of a curve. Nothing is pooled.
std::string csv_report(std::span<const analysis::Run> runs, CsvRows rows = CsvRows::all);

/// The same columns, with a row for each figure of each pool.
std::string pooled_csv_report(const analysis::Study& study);

/// The heading and the rows alone.
std::string csv_table(const Table& table);

/// Prometheus's text format, with each GPU's newest run and newest verdict.
std::string prometheus_report(const analysis::Records& records);

}  // namespace slotbench::report
