// Whether a GPU moves data as fast as its path allows, and as fast as the cards like it.
#include <algorithm>
#include <array>

#include "rules.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

using results::Severity;

struct RateRule {
    const char* benchmark;
    const char* verb;
    double fault_below;  ///< as a share of the path's rate
    double warning_below;
};

// Healthy hosts let an H100 download at as little as 52 % of its link, so downloads get more room than uploads.
constexpr std::array rate_rules{RateRule{checked_upload, "uploads", 0.5, 2.0 / 3},
                                RateRule{checked_download, "downloads", 0.4, 0.5}};

/// The path's narrowest link while this benchmark ran.
results::LinkState ceiling_during(const results::Result& result, std::string_view name) {
    const auto* benchmark = result.measured(name);
    const auto seen =
        benchmark != nullptr ? benchmark->slowest_link.value_or(results::LinkState{}) : results::LinkState{};
    return seen.is_slower_than(ceiling_of(result)) ? seen : ceiling_of(result);
}

bool have_like_paths(const results::Result& one, const results::Result& other, std::string_view benchmark) {
    return one.slot && other.slot && one.slot->attachment == other.slot->attachment &&
           one.slot->attachment != results::Attachment::thunderbolt &&
           ceiling_during(one, benchmark).gb_per_s() == ceiling_during(other, benchmark).gb_per_s();
}

/// Of the others alone, or a slow card would pull down the figure that it is held to.
std::optional<double> median_of_like(const results::Result& result, const LikeCards& like, std::string_view benchmark) {
    std::vector<double> figures;
    for (const auto* other : like) {
        if (const auto figure = trusted_figure(*other, benchmark);
            figure && have_like_paths(result, *other, benchmark)) {
            figures.push_back(*figure);
        }
    }
    return figures.empty() ? std::nullopt : std::optional(stats::median(figures));
}

std::optional<results::Warning> judge_rate(const RateRule& rule, const results::Result& result, const LikeCards& like) {
    const auto rate = trusted_figure(result, rule.benchmark);
    if (!rate) {
        return std::nullopt;
    }
    const auto link = ceiling_during(result, rule.benchmark);
    const auto share = *rate / link.gb_per_s().value_or(*rate);
    const auto median = median_of_like(result, like, rule.benchmark);
    const auto advice = cause_of_low_rate(result);
    if (median && *rate < 0.85 * *median && share >= rule.fault_below) {
        return results::Warning(
            "slower_than_like_cards",
            fmt::format("It {} at {:.3g} GB/s, {:.0f} % below the {:.3g} of like cards on like paths. {}", rule.verb,
                        *rate, 100 * (1 - *rate / *median), *median, advice));
    }
    if (share < rule.warning_below) {
        return results::Warning(
            "rate_low",
            fmt::format("It {} at {:.3g} GB/s, where a healthy {} path gives about {:.3g}. {}", rule.verb, *rate,
                        results::format_link(link), expected_gb_per_s(link).value_or(0), advice),
            share < rule.fault_below ? Severity::fault : Severity::warning);
    }
    return std::nullopt;
}

void judge_latency(const results::Result& result, LikeCards like, WarningList& warnings) {
    // Each chip on the way adds its own delay.
    std::erase_if(like, [&](const auto* other) {
        return !other->slot || !result.slot || other->slot->route != result.slot->route;
    });
    const auto latency = trusted_figure(result, checked_latency);
    if (const auto median = median_of_like(result, like, checked_latency);
        latency && median && *latency > 1.5 * *median) {
        warnings.push_back(
            {"latency_high", fmt::format("Its latency is {:.0f} ns, against {:.0f} for like cards on like paths. {}",
                                         *latency, *median, cause_of_high_latency(result))});
    }
}

}  // namespace

std::optional<double> trusted_figure(const results::Result& result, std::string_view benchmark) {
    const auto* found = result.measured(benchmark);
    if (found == nullptr || !found->headline || result.doubt(*found) != nullptr ||
        std::ranges::count(found->warnings, "gpu_busy", &results::Warning::code) > 0) {
        return std::nullopt;
    }
    return found->headline->value;
}

std::optional<double> expected_gb_per_s(const results::LinkState& link) {
    // A packet of 256 bytes has 24 more of header and framing, and flow control takes about 6 % of what is left.
    const auto rate = link.gb_per_s();
    return rate ? std::optional(*rate * 256 / (256 + 24) * 0.94) : std::nullopt;
}

void judge_rates(const results::Result& result, const LikeCards& like, WarningList& warnings) {
    // A slow card is seldom slow in one direction alone, and that is one finding.
    std::optional<results::Warning> worst;
    for (const auto& rule : rate_rules) {
        if (const auto found = judge_rate(rule, result, like); found && (!worst || found->severity > worst->severity)) {
            worst = found;
        }
    }
    if (worst) {
        warnings.push_back(*worst);
    }
    judge_latency(result, like, warnings);
}

}  // namespace slotbench::analysis
