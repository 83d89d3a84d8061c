#pragma once

#include "slotbench/cli/result_output.hpp"
#include "slotbench/suite/run.hpp"

namespace slotbench::cli {

struct RunOptions : suite::Request {
    std::vector<std::string> benchmarks;
    OutputChoice output;
    std::optional<host::Path> sysfs;
    bool details = false;
};

/// Adds the flags of `run`. Parsing throws Error(bad_input) for a value that will not do.
void add_run_options(CLI::App& command, RunOptions& options);

}  // namespace slotbench::cli
