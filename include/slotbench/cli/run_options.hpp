#pragma once

#include <optional>
#include <string>
#include <vector>

#include "slotbench/benchmarks/session.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/suite/acceptance.hpp"
#include "slotbench/suite/slot_watch.hpp"

namespace slotbench::cli {

struct RunOptions {
    std::vector<std::string> benchmarks;
    results::Options settings = benchmarks::default_options();
    std::uint64_t seed = 0;
    OutputChoice output;
    suite::SlotClaims claims;
    std::optional<std::string> device;
    std::optional<std::string> numa;
    std::optional<host::Path> sysfs;
    results::Expectations expected;
};

/// Adds the flags of `run`. Parsing throws Error(bad_input) for a value that will not do.
void add_run_options(CLI::App& command, RunOptions& options);

}  // namespace slotbench::cli
