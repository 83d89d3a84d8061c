#pragma once

#include <string>
#include <string_view>

#include "report/charts/charts.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/tables.hpp"

// Pieces of the page. Each takes plain text and escapes it. See assets/page.css for the classes.

namespace slotbench::report {

std::string html_element(std::string_view tag, std::string_view classes, std::string_view text);

/// `markup` is not escaped. Nothing is made of nothing.
std::string html_wrapper(std::string_view tag, std::string_view classes, const std::string& markup);

std::string html_warnings(const Warnings& warnings);
std::string html_table(const Table& table);

/// A table that opens on a click.
std::string html_folded_table(Table table);

/// `subject` stands above the statement unless it is empty.
std::string html_finding(const Finding& finding, std::string_view classes, std::string_view subject = "");

enum class ChartWidth { full, half, third };

/// A full or half figure holds a second drawing for phones, where the first would be too small to read.
std::string html_chart(const Chart& chart, ChartWidth size);

}  // namespace slotbench::report
