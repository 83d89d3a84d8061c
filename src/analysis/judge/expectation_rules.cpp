// Whether the machine is what its owner takes it for.
#include "rules.hpp"

namespace slotbench::analysis {
namespace {

bool meets(const results::LinkState& link, const results::ExpectedLink& expected) {
    return link.generation() >= expected.generation && link.width >= expected.width;
}

/// The slot's own link under load, or the worst of a soak, which must hold the link throughout.
results::LinkState own_link_seen(const results::ExpectedLink& expected, const results::Result& result) {
    const auto own = result.slot ? result.slot->link : results::SlotLink{};
    // Where no load was seen, a link that is good enough even when idle has shown what was asked.
    auto seen = own.load == results::LinkState{} && meets(own.idle, expected) ? own.idle : own.load;
    for (const auto& benchmark : result.benchmarks) {
        if (benchmark.link_health && benchmark.link_health->slowest.gb_per_s() && meets(seen, expected)) {
            seen = benchmark.link_health->slowest;
        }
    }
    return seen;
}

/// A link further up need only carry as much, so Gen5 x8 will do above a Gen4 x16 slot.
void judge_whole_path(const results::ExpectedLink& expected, const results::Result& result, WarningList& warnings) {
    const results::LinkState wanted{results::speed_of_generation(expected.generation), expected.width};
    const auto own = own_link_seen(expected, result);
    if (own.gb_per_s() && !meets(own, expected)) {
        warn(warnings, "expectation_missed", "The link runs at {}, and --expect-link asks for {}",
             results::format_link(own), results::format_link(wanted));
        return;
    }
    bool all_read = own.gb_per_s().has_value() && ceiling_of(result).gb_per_s();
    for (const auto& link : links_of(result)) {
        all_read = all_read && link.load.gb_per_s();
        if (link.load.is_slower_than(wanted)) {
            warn(warnings, "expectation_missed", "The link to the {} at {} runs at {}, and --expect-link asks for {}",
                 link.name, link.address, results::format_link(link.load), results::format_link(wanted));
            return;
        }
    }
    if (!all_read) {
        warnings.push_back({"not_judged", "A link of its path cannot be read, so --expect-link was not judged."});
    }
}

std::optional<std::string> link_shortfall(const results::ExpectedLink& expected, const results::Result& result) {
    const auto seen = own_link_seen(expected, result);
    if (!seen.generation() || !seen.width) {
        return "no PCIe link could be read under load. See `slotbench topology`";
    }
    if (!meets(seen, expected)) {
        return fmt::format(
            "the link ran at {}x{} ({}) under load. Check the slot, any riser and the BIOS's link setting",
            seen.generation().value_or(0), *seen.width, results::format_link(seen));
    }
    for (const auto& link : links_of(result)) {
        if (link.load.is_slower_than(link.best) && !meets(link.load, expected)) {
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

void judge_gpu_expectations(const results::Expectations& expected, const results::Result& result,
                            WarningList& warnings) {
    if (expected.link) {
        judge_whole_path(*expected.link, result, warnings);
    }
    for (const auto& [benchmark, verb] :
         {std::pair(checked_upload, "uploads"), std::pair(checked_download, "downloads")}) {
        if (const auto rate = trusted_figure(result, benchmark);
            rate && expected.min_gb_per_s && *rate < *expected.min_gb_per_s) {
            warn(warnings, "expectation_missed", "It {} at {:.3g} GB/s, and --min-bandwidth asks for {:g}", verb, *rate,
                 *expected.min_gb_per_s);
            return;
        }
    }
}

}  // namespace slotbench::analysis
