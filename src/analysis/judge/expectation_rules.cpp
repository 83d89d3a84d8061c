// Whether the machine is what its owner takes it for.
#include "rules.hpp"

namespace slotbench::analysis {
namespace {

std::optional<std::string> link_shortfall(const results::ExpectedLink& expected, const results::Result& result) {
    const auto own = result.slot ? result.slot->link : results::SlotLink{};
    const auto meets = [&](const results::LinkState& state) {
        return state.generation() >= expected.generation && state.width >= expected.width;
    };
    // Where no load was seen, a link that is good enough even when idle has shown what was asked.
    auto seen = own.load == results::LinkState{} && meets(own.idle) ? own.idle : own.load;
    for (const auto& benchmark : result.benchmarks) {  // a soak must hold the link throughout
        if (benchmark.link_health && benchmark.link_health->slowest.gb_per_s() && meets(seen)) {
            seen = benchmark.link_health->slowest;
        }
    }
    if (!seen.generation() || !seen.width) {
        return "no PCIe link could be read under load. See `slotbench topology`";
    }
    if (!meets(seen)) {
        return fmt::format(
            "the link ran at {}x{} ({}) under load. Check the slot, any riser and the BIOS's link setting",
            seen.generation().value_or(0), *seen.width, results::format_link(seen));
    }
    for (const auto& link : links_of(result)) {
        if (link.load.is_slower_than(link.best) && !meets(link.load)) {
            return fmt::format("further up the path, the link of {} ran at {}, though its ends allow {}", link.address,
                               results::format_link(link.load), results::format_link(link.best));
        }
    }
    return std::nullopt;
}

}  // namespace

WarningList expectation_warnings(const results::Result& result) {
    const auto& link = result.expected.link;
    if (const auto shortfall = link ? link_shortfall(*link, result) : std::nullopt) {
        return {{"expectation_missed",
                 fmt::format("--expect-link {}x{} is not met: {}.", link->generation, link->width, *shortfall)}};
    }
    return {};
}

}  // namespace slotbench::analysis
