// Links that several GPUs share, and the host behind them all.
#include <algorithm>
#include <numeric>

#include "rules.hpp"
#include "slotbench/analysis/judge/together.hpp"

namespace slotbench::analysis {
namespace {

using results::MachineCheck;
using results::SharedLink;

/// A file may have been edited.
bool has_rates(const SharedLink& link) {
    return !link.alone_gb_per_s.empty() && link.alone_gb_per_s.size() == link.together_gb_per_s.size();
}

std::string all_that_hang_on(const SharedLink& link, const MachineCheck& check) {
    std::vector<std::string> gpus;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < link.devices.size(); ++index) {
        const auto kind = index < link.device_kinds.size() ? link.device_kinds[index] : "device";
        const auto& address = link.devices[index];
        if (std::ranges::count(check.gpus, address, &results::CheckedGpu::address) > 0) {
            gpus.push_back(address);
        } else {
            others.push_back(fmt::format("{} {}", kind, address));
        }
    }
    const auto names = names_of_gpus(check, gpus);
    return others.empty() ? names : fmt::format("{}, with {},", names, listed(others));
}

std::string name_of_link(const SharedLink& link) {
    return fmt::format("the {}link to the {}{}", link.link.gb_per_s() ? results::format_link(link.link) + " " : "",
                       link.name.empty() ? "bridge" : link.name, link.address.empty() ? "" : " at " + link.address);
}

std::string rates_of_each(const std::vector<double>& rates) {
    std::vector<std::string> each;
    std::ranges::transform(rates, std::back_inserter(each), rate_digits);
    const auto [least, most] = std::ranges::minmax(rates);
    return most <= 1.02 * least ? each.front() + " GB/s each"
           : each.size() > 3    ? fmt::format("{} to {} GB/s", rate_digits(least), rate_digits(most))
                                : listed(each) + " GB/s";
}

std::string latency_effect(const SharedLink& link) {
    double worst = 0;
    for (std::size_t gpu = 0; gpu < std::min(link.alone_latency_ns.size(), link.together_latency_ns.size()); ++gpu) {
        worst = std::max(worst, link.together_latency_ns[gpu] / std::max(link.alone_latency_ns[gpu], 1.0));
    }
    return worst == 0    ? ""
           : worst < 1.1 ? " A neighbour's uploads leave their latency as it is."
                         : fmt::format(" A neighbour's uploads raise latency up to {:.1f} times.", worst);
}

/// The link carries at least what its fastest GPU got alone, and should carry four fifths of its line rate.
void judge_shared_sum(const SharedLink& link, std::string_view direction, const std::vector<double>& alone,
                      const std::vector<double>& together, MachineCheck& check) {
    constexpr double payload_share = 0.8;
    constexpr double well_below = 0.8;
    if (alone.empty() || together.empty() || !link.overlapped) {
        return;
    }
    const double capacity = std::max(std::ranges::max(alone), payload_share * link.link.gb_per_s().value_or(0));
    if (const double due = std::min(total_of(alone), capacity); total_of(together) < well_below * due) {
        warn(check.warnings, "shared_link_slow", "Together {} {} only {} GB/s, where {} should carry {}",
             names_of_gpus(check, link.gpus), direction, rate_digits(total_of(together)), name_of_link(link),
             rate_digits(due));
    }
}

/// What all GPUs would get if only their links held them back: the sum of each outermost group, and of those alone.
double sum_that_links_allow(const MachineCheck& check, const SharedLink& all, std::vector<double> SharedLink::*alone,
                            std::vector<double> SharedLink::*together) {
    auto links = check.shared_links;
    std::ranges::stable_sort(links, std::greater(), [](const SharedLink& link) { return link.gpus.size(); });
    std::vector<std::string> counted;
    double sum = 0;
    for (const auto& link : links) {
        if (!link.gpus.empty() && std::ranges::count(counted, link.gpus.front()) == 0) {
            sum += total_of(link.*together);
            counted.insert(counted.end(), link.gpus.begin(), link.gpus.end());
        }
    }
    for (std::size_t gpu = 0; gpu < std::min(all.gpus.size(), (all.*alone).size()); ++gpu) {
        sum += std::ranges::count(counted, all.gpus[gpu]) == 0 ? (all.*alone)[gpu] : 0;
    }
    return sum;
}

void judge_all_at_once(const SharedLink& all, MachineCheck& check) {
    constexpr double held_back = 0.9;
    const double up = total_of(all.together_gb_per_s);
    const double down = total_of(all.download_together_gb_per_s);
    const double up_due = sum_that_links_allow(check, all, &SharedLink::alone_gb_per_s, &SharedLink::together_gb_per_s);
    const double down_due =
        sum_that_links_allow(check, all, &SharedLink::download_alone_gb_per_s, &SharedLink::download_together_gb_per_s);
    const auto seen = fmt::format("{} at once move {}{} GB/s up and {} down",
                                  all.gpus.size() == 2 ? "Both" : fmt::format("All {}", all.gpus.size()),
                                  all.overlapped ? "" : "at least ", rate_digits(up), rate_digits(down));
    if (all.overlapped && (up < held_back * up_due || down < held_back * down_due)) {
        check.warnings.push_back({"host_limited", fmt::format("{}, where their links allow {} and {}: the host is the "
                                                              "limit.",
                                                              seen, rate_digits(up_due), rate_digits(down_due))});
    } else {
        check.warnings.push_back(
            {"all_at_once", seen + (all.overlapped ? ", which is all that their links allow." : ".")});
    }
}

void judge_dropout(const results::Dropout& dropout, MachineCheck& check) {
    const auto reason = without_full_stop(dropout.reason);
    const auto gpu = std::ranges::find(check.gpus, dropout.address, &results::CheckedGpu::address);
    auto& warnings = gpu != check.gpus.end() ? gpu->warnings : check.warnings;
    if (dropout.failure == results::PeerFailure::wrong_data) {
        warn(warnings, "data_errors", "Data came back damaged while the GPUs worked together ({})", reason);
    } else if (dropout.failure == results::PeerFailure::no_answer) {
        warn(warnings, "lost_under_full_load", "It stopped answering while the GPUs worked together, but not alone");
    } else {
        warnings.push_back({"not_judged", fmt::format("The GPUs could not all be measured together: {}.", reason)});
    }
}

}  // namespace

void judge_shared_links(MachineCheck& check) {
    for (const auto& link : check.shared_links) {
        if (!has_rates(link)) {
            continue;
        }
        check.warnings.push_back(
            {"link_shared",
             fmt::format("{} share {}. They upload {} alone, and {}{} together.{}", all_that_hang_on(link, check),
                         name_of_link(link), rates_of_each(link.alone_gb_per_s), link.overlapped ? "" : "at least ",
                         rates_of_each(link.together_gb_per_s), latency_effect(link))});
        judge_shared_sum(link, "upload", link.alone_gb_per_s, link.together_gb_per_s, check);
        judge_shared_sum(link, "download", link.download_alone_gb_per_s, link.download_together_gb_per_s, check);
    }
    if (check.all_at_once && has_rates(*check.all_at_once)) {
        judge_all_at_once(*check.all_at_once, check);
    }
    for (const auto& dropout : check.dropouts) {
        judge_dropout(dropout, check);
    }
}

double total_of(const std::vector<double>& rates) {
    return std::accumulate(rates.begin(), rates.end(), 0.0);
}

}  // namespace slotbench::analysis
