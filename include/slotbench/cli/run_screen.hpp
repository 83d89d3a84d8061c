#pragma once

#include <string>
#include <vector>

#include "slotbench/analysis/pool.hpp"
#include "slotbench/cli/run_options.hpp"
#include "slotbench/report/screens.hpp"

namespace slotbench::cli {

/// What `run` shows of one GPU, in the light of the runs that were saved before it.
class RunScreen {
public:
    /// Announces a software device.
    RunScreen(const RunOptions& options, const suite::Machine& machine, const suite::Target& target);

    /// The result, under the label of its slot's last run unless --slot gave one.
    [[nodiscard]] results::Result labelled(results::Result result) const;

    void show_summary(const results::Result& unlabelled) const;
    void show_conclusion(const results::Result& result) const;

private:
    const RunOptions& options_;
    const suite::Machine& machine_;
    report::Terminal terminal_;
    report::Detail detail_;
    host::Path folder_;
    std::vector<analysis::Run> saved_;
};

}  // namespace slotbench::cli
