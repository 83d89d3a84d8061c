#pragma once

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

#include "slotbench/report/formats.hpp"

namespace slotbench::cli {

/// An empty text was not given.
struct ReportOptions {
    std::vector<std::string> paths;
    std::string format;
    std::string chart;
    bool table = false;
    std::string rows;
    std::string output;
    std::string folder;
    std::vector<std::string> renames;
    std::vector<std::string> order;
    std::vector<std::string> between;
    report::Look look;

    [[nodiscard]] bool is_chart() const { return format == "svg" || format == "png"; }
    /// Whether the format gives each run as it is, and compares nothing.
    [[nodiscard]] bool lists_runs() const {
        return format == "prometheus" || (format == "csv" && !table && rows != "pooled");
    }

    /// Fills in what the other flags imply, such as the format. Throws Error(bad_input) for flags that clash.
    void settle();
};

void add_report_options(CLI::App& command, ReportOptions& options);

/// Adds --between A B, which `compare` has too.
CLI::Option* add_between_option(CLI::App& command, std::vector<std::string>& sides);

}  // namespace slotbench::cli
