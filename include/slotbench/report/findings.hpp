#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/analysis/study.hpp"

namespace slotbench::report {

/// Plain text, which each format must escape.
struct Finding {
    std::string_view code;  ///< a stable name for scripts
    std::string statement;
    std::string evidence;
};

using Findings = std::vector<Finding>;

/// What follows from a comparison: the slot's cost, its share for each hop, and what else moved.
Findings comparison_findings(const analysis::Comparison& comparison);

/// What follows from one slot's results. Nothing where they are published or crossed no PCIe link.
Findings slot_findings(const analysis::Pool& pool);

std::optional<Finding> data_errors_finding(const analysis::Pool& pool);

/// What follows from host-to-host results.
Findings net_findings(const analysis::Pool& pool);

/// Where a latency, or the latency that a chipset adds, stands among the published boards.
std::optional<Finding> standing_of(const analysis::Pool& pool);
std::optional<Finding> standing_of(const analysis::Comparison& comparison);

/// Whether the GPU's caches hold host memory; nothing where the latency curve does not tell.
std::optional<bool> caches_host_memory(const analysis::Pool& pool);

/// Whether the headline of gpu-host-bandwidth is known to have come from a cache.
bool shows_cache_hits(const analysis::Pool& pool);

/// Those of a group's few widest comparisons, and then those of its first few slots, and damaged data in any.
Findings group_findings(const analysis::Group& group);

/// Wrapped for a terminal, a paragraph each.
std::string findings_text(const Findings& findings);

/// The findings of one result, of a GPU or of host-to-host paths, for a terminal. Empty where there are none.
std::string findings_text(const results::Result& result);

}  // namespace slotbench::report
