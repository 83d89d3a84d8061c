// What the links of a GPU's path, and the errors counted on them, say of its health.
#include <algorithm>
#include <cmath>

#include "rules.hpp"

namespace slotbench::analysis {
namespace {

using results::format_link;
using results::PathErrors;
using results::PathLink;
using results::Result;
using results::Severity;

template <class T>
bool is_known_below(const std::optional<T>& value, const std::optional<T>& limit) {
    return value && limit && *value < *limit;
}

/// The link whose errors this PCI function counts: the one that it leads to or from. The rest are inside the card.
PathLink link_counted_by(const std::string& address, const Result& result) {
    const auto links = links_of(result);
    const auto path = pci_path_of(result);
    for (const auto& link : links) {
        const auto lower_end = std::ranges::find(path, link.address, &results::PciDevice::address);
        if (link.address == address || (lower_end != path.end() && lower_end->parent == address)) {
            return link;
        }
    }
    return links.empty() ? PathLink{} : links.back();
}

/// DCGM's limit: what PCIe's own bound of one bad bit in 10^12 amounts to. An unknown link is taken for Gen4 x16.
double errors_allowed_a_minute(const PathLink& link) {
    return std::ceil(link.best.speed_gts.value_or(link.load.speed_gts.value_or(16)) * 0.06 *
                     link.best.width.value_or(link.load.width.value_or(16)));
}

double seconds_under_load(const Result& result) {
    double seconds = 0;
    for (const auto& benchmark : result.benchmarks) {
        seconds +=
            benchmark.duration_s.value_or(benchmark.points.empty() ? 0 : benchmark.points.back().time_s.value_or(0));
    }
    return seconds;
}

std::string where_counted(const PathErrors& errors, const Result& result) {
    const auto link = link_counted_by(errors.address, result);
    const auto name = link.address.empty() || link.address == links_of(result).back().address
                          ? "The link"
                          : fmt::format("The link to the {}", link.name);
    return result.device && result.device->address == errors.address ? name
                                                                     : fmt::format("{}, at {},", name, errors.address);
}

/// A run shorter than a minute is allowed a whole minute's errors, since they come in bursts.
void judge_new_errors(const PathErrors& errors, const Result& result, WarningList& warnings) {
    // A replay is counted by the sender and its cause by the receiver, so the two are not added.
    const auto resent = std::max(errors.corrected, errors.replays.value_or(0));
    const auto seconds = seconds_under_load(result);
    const auto allowed = errors_allowed_a_minute(link_counted_by(errors.address, result));
    const auto where = where_counted(errors, result);
    if (errors.uncorrected > 0) {
        warnings.push_back({"pcie_errors", fmt::format("{} had {} uncorrected PCIe errors during the test. {}", where,
                                                       errors.uncorrected, cause_of_errors(result))});
    } else if (resent > 0) {
        const auto seen =
            fmt::format("{} corrected {} PCIe errors in {:.1f} s of load, where up to {} a minute are normal.", where,
                        resent, seconds, allowed);
        warnings.push_back(static_cast<double>(resent) > allowed * std::max(1.0, seconds / 60)
                               ? results::Warning("pcie_errors", seen + " " + cause_of_errors(result))
                               : results::Warning("pcie_errors", seen, Severity::note));
    }
}

/// Those from before the run. A healthy card logs some hundreds as its link trains, so a total above zero is no fault.
void judge_past_errors(const PathErrors& errors, const Result& result, WarningList& warnings) {
    const auto before_run = [](const std::optional<std::uint64_t>& total, std::uint64_t recent) {
        return total.value_or(0) - std::min(total.value_or(0), recent);
    };
    const auto where = where_counted(errors, result);
    if (const auto lost = before_run(errors.uncorrected_since_boot, errors.uncorrected); lost > 0) {
        warnings.push_back({"past_pcie_errors",
                            fmt::format("{} has logged {} uncorrected PCIe error{} since boot. Look in the "
                                        "system's log (dmesg), reseat the card and replace any riser.",
                                        where, lost, lost == 1 ? "" : "s"),
                            Severity::fault});
        return;
    }
    const auto resent = std::max(before_run(errors.corrected_since_boot, errors.corrected),
                                 before_run(errors.replays_since_boot, errors.replays.value_or(0)));
    const auto allowed = errors_allowed_a_minute(link_counted_by(errors.address, result));
    const auto uptime_s = result.slot ? result.slot->uptime_s : std::nullopt;
    if (uptime_s && static_cast<double>(resent) > allowed * std::max(60.0, *uptime_s / 60)) {
        warn(warnings, "past_pcie_errors", "{} has logged {} corrected PCIe errors in the {:.0f} hours since boot",
             where, resent, std::ceil(*uptime_s / 3600));
    }
}

WarningList error_warnings(const PathErrors& errors, const Result& result) {
    WarningList warnings;
    judge_new_errors(errors, result, warnings);
    judge_past_errors(errors, result, warnings);
    return warnings;
}

bool has_errors(const PathLink& link, const Result& result) {
    return result.slot && std::ranges::any_of(result.slot->errors, [&](const PathErrors& errors) {
               return link_counted_by(errors.address, result).address == link.address &&
                      verdict_of(error_warnings(errors, result)) != results::Verdict::ok;
           });
}

/// What like cards reach on the same kind of link, if that is better. Where the slots' limits are known and the same,
/// one card shows it. Where they cannot be read, as in a guest, a slot may simply be narrower, so it takes three.
std::optional<results::LinkState> better_on_like_cards(const PathLink& link, const LikeCards& like) {
    const bool limit_known = link.best.gb_per_s().has_value();
    std::vector<results::LinkState> better;
    for (const auto* other : like) {
        const auto links = links_of(*other);
        // A card behind this very link does no better for having a good one further along its path.
        const bool is_behind_it = std::ranges::count(links, link.address, &PathLink::address) > 0;
        for (const auto& theirs : links) {
            const bool is_counterpart = is_behind_it ? theirs.address == link.address : theirs.name == link.name;
            if (is_counterpart && (theirs.best == link.best || !limit_known) && link.load.is_slower_than(theirs.load)) {
                better.push_back(theirs.load);
            }
        }
    }
    return better.size() >= (limit_known ? 1U : 3U)
               ? std::optional(std::ranges::max(better, {}, &results::LinkState::gb_per_s))
               : std::nullopt;
}

/// A port that was told to go no faster is a setting, and not a bad contact.
std::string cause_of_slow_link(const PathLink& link, const Result& result) {
    const auto path = pci_path_of(result);
    const auto lower_end = std::ranges::find(path, link.address, &results::PciDevice::address);
    const bool is_set_so = lower_end != path.end() && lower_end != path.begin() &&
                           std::prev(lower_end)->target_speed_gts == link.load.speed_gts;
    return is_set_so ? "The port is set to go no faster: raise its PCIe generation in the BIOS." : "";
}

/// Why a link below its limit is broken and not merely wired so. Empty if nothing says that it is.
std::string evidence_of_fault(const PathLink& link, const Result& result, const LikeCards& like) {
    // A quarter, give or take the encodings of different generations.
    if (const auto load = link.load.gb_per_s(), best = link.best.gb_per_s(); load && best && *load <= 0.26 * *best) {
        return fmt::format("That is 1/{:.0f} of its speed.", *best / *load);
    }
    if (const auto better = better_on_like_cards(link, like)) {
        return fmt::format("Like cards reach {}.", format_link(*better));
    }
    return has_errors(link, result) ? "Errors come with it." : "";
}

/// A rate above the link's shows that the link was misread, as where a system reports only its idle state.
bool is_disproved(const PathLink& link, const Result& result) {
    return std::ranges::any_of(result.benchmarks, [&](const auto& each) { return each.peak_share_of_link > 1; }) &&
           link.load.gb_per_s() == ceiling_of(result).gb_per_s();
}

void judge_link(const PathLink& link, bool is_own, const Result& result, const LikeCards& like, WarningList& warnings) {
    const auto evidence = is_disproved(link, result) ? "" : evidence_of_fault(link, result, like);
    const auto seen = fmt::format(
        "{} runs at {} under load",
        is_own ? "The link" : fmt::format("The link to the {} at {}", link.name, link.address), format_link(link.load));
    const auto add = [&](const results::WarningCode& code, const std::string& limit, std::string_view if_alone,
                         std::string_view if_fault) {
        const auto remedy = is_own ? if_fault : "Check that link's cable or riser, and its settings in the BIOS.";
        warnings.emplace_back(code,
                              evidence.empty() ? fmt::format("{}, {}. {}", seen, limit, if_alone)
                                               : fmt::format("{}, {}. {} {}", seen, limit, evidence, remedy),
                              evidence.empty() ? Severity::warning : Severity::fault);
    };
    const auto both_ends = "though both ends allow " + format_link(link.best);
    if (result.slot && result.slot->attachment == results::Attachment::thunderbolt && !has_errors(link, result)) {
        if (link.load.is_slower_than(link.best)) {
            warnings.push_back(
                {link.load.width < link.best.width ? results::WarningCode("link_narrow")
                                                   : results::WarningCode("link_slow"),
                 fmt::format("{}, {}. Links behind Thunderbolt are often misreported, so go by the measured rate.",
                             seen, both_ends)});
        }
        return;
    }
    if (is_known_below(link.load.width, link.best.width)) {
        add("link_narrow", both_ends,
            "Many laptops and boards wire fewer lanes than they advertise, or share them between slots, so this may be "
            "by design: see the board's manual.",
            "Reseat the card, and replace any riser.");
    }
    if (is_known_below(link.load.speed_gts, link.best.speed_gts)) {
        const auto cause = cause_of_slow_link(link, result);
        add("link_slow", both_ends,
            !cause.empty() ? cause
                           : "The BIOS or a power setting may hold it there on purpose: look at the slot's PCIe "
                             "generation in the BIOS.",
            !cause.empty() ? cause : "Look at the slot's PCIe generation in the BIOS. A riser may be too poor for it.");
    }
    if ((!link.best.width && is_known_below(link.load.width, link.device_max.width)) ||
        (!link.best.speed_gts && is_known_below(link.load.speed_gts, link.device_max.speed_gts))) {
        add("link_below_card", "though that end allows " + format_link(link.device_max),
            "The slot's own limit cannot be read, so this may be all that it offers.",
            "Reseat the card, or tell the machine's owner.");
    }
}

}  // namespace

void judge_links(const Result& result, const LikeCards& like, WarningList& warnings) {
    const auto links = links_of(result);
    for (const auto& link : links) {
        judge_link(link, &link == &links.back(), result, like, warnings);
    }
    for (const auto& errors : result.slot ? result.slot->errors : std::vector<PathErrors>()) {
        std::ranges::copy(error_warnings(errors, result), std::back_inserter(warnings));
    }
}

void judge_soaked_link(const results::LinkHealth& health, const Result& result, WarningList& warnings) {
    if (health.downtrainings.value_or(0) == 0) {
        return;
    }
    warn(warnings, "link_downtrained", "The link dropped under load, as far as {}", format_link(health.slowest));
    // Power management may slow a link, but it leaves a working link its lanes, and causes no errors.
    if (const auto links = links_of(result);
        !links.empty() &&
        (is_known_below(health.slowest.width, links.back().load.width) || has_errors(links.back(), result))) {
        warnings.back().severity = Severity::fault;
    }
}

bool has_too_few_errors_to_judge(const Result& result) {
    WarningList warnings;
    judge_links(result, {}, warnings);
    return verdict_of(warnings) != results::Verdict::fault &&
           std::ranges::count(warnings, "pcie_errors", &results::Warning::code) > 0 && !has_misbehaved(result);
}

}  // namespace slotbench::analysis
