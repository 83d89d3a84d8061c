#pragma once

#include "slotbench/cli/result_output.hpp"
#include "slotbench/suite/check.hpp"

namespace slotbench::cli {

/// What `run` and `check` have in common, beside the request.
struct MachineOptions {
    OutputChoice output;
    std::optional<host::Path> sysfs;
    std::optional<gpu::Api> api;
    bool details = false;
};

struct CheckOptions : suite::CheckRequest, MachineOptions {};

struct RunOptions : suite::Request, MachineOptions {
    std::vector<std::string> benchmarks;
};

/// Adds the flags of `run`. Parsing throws Error(bad_input) for a value that will not do.
void add_run_options(CLI::App& command, RunOptions& options);
void add_check_options(CLI::App& command, CheckOptions& options);

/// --api and --sysfs, for any command that looks at the machine's GPUs.
void add_machine_options(CLI::App& command, MachineOptions& options);

}  // namespace slotbench::cli
