// Copies from one GPU to another.
#include <algorithm>
#include <array>
#include <functional>

#include "rules.hpp"
#include "slotbench/analysis/judge/together.hpp"

namespace slotbench::analysis {
namespace {

using results::MachineCheck;
using results::PeerCopy;
using results::PeerFailure;
using results::PeerRoute;
using PeerCopies = std::vector<const PeerCopy*>;

const results::Result* result_at(const MachineCheck& check, const std::string& address) {
    const auto gpu = std::ranges::find(check.gpus, address, &results::CheckedGpu::address);
    return gpu != check.gpus.end() && gpu->result && gpu->result->slot && gpu->result->device ? &*gpu->result : nullptr;
}

PeerCopies copies_where(const MachineCheck& check, const std::function<bool(const PeerCopy&)>& fits) {
    PeerCopies found;
    for (const auto& copy : check.peers) {
        if (fits(copy)) {
            found.push_back(&copy);
        }
    }
    return found;
}

/// The first of the known obstacles that each of these copies has at one of its ends.
std::string likely_obstacle(const MachineCheck& check, const PeerCopies& copies) {
    const auto all_show = [&](const std::function<bool(const results::Result&)>& shows) {
        return std::ranges::all_of(copies, [&](const PeerCopy* copy) {
            const auto* from = result_at(check, copy->from);
            const auto* to = result_at(check, copy->to);
            return (from != nullptr && shows(*from)) || (to != nullptr && shows(*to));
        });
    };
    if (all_show([](const auto& end) {
            return end.platform.iommu.value_or("").starts_with("translated") &&
                   end.slot->attachment != results::Attachment::virtual_machine;
        })) {
        return "The likely cause is the IOMMU, which translates addresses: boot with iommu=pt, or turn it off";
    }
    if (all_show([](const auto& end) {
            return std::ranges::any_of(end.slot->path,
                                       [](const auto& port) { return port.acs_redirects.value_or(false); });
        })) {
        return "The likely cause is ACS, which sends such traffic up to the CPU: turn it off in the BIOS";
    }
    if (all_show([](const auto& end) {
            return end.device->bar_bytes && *end.device->bar_bytes < end.device->vram_bytes.value_or(0) / 2;
        })) {
        return "The likely cause is a BAR that is smaller than the VRAM: turn on Resizable BAR in the BIOS";
    }
    if (all_show([](const auto& end) { return end.slot->attachment == results::Attachment::chipset; })) {
        return "The likely cause is the chipset on their path: use slots that are wired to the CPU";
    }
    return "No cause shows here; the usual ones are the IOMMU, ACS, a small BAR and a chipset";
}

std::string senders_of(const MachineCheck& check, const PeerCopies& copies) {
    std::vector<std::string> senders;
    std::ranges::transform(copies, std::back_inserter(senders), &PeerCopy::from);
    return names_of_gpus(check, senders);
}

std::string first_pair_of(const MachineCheck& check, const PeerCopies& copies) {
    return fmt::format("from GPU {} to GPU {}{}", number_of_gpu(check, copies.front()->from),
                       number_of_gpu(check, copies.front()->to),
                       copies.size() > 1 ? fmt::format(" and in {} more", copies.size() - 1) : "");
}

void judge_receiver(results::CheckedGpu& gpu, const MachineCheck& check) {
    const auto failed = [&](PeerRoute route, PeerFailure how) {
        return copies_where(check, [&](const PeerCopy& copy) {
            return copy.to == gpu.address && copy.route == route && copy.failure == how;
        });
    };
    if (const auto copies = failed(PeerRoute::host, PeerFailure::wrong_data); !copies.empty()) {
        warn(gpu.warnings, "data_errors", "Copies from {} through host memory arrived damaged",
             senders_of(check, copies));
    }
    if (const auto copies = failed(PeerRoute::direct, PeerFailure::wrong_data); !copies.empty()) {
        warn(gpu.warnings, "peer_data_errors", "Direct copies from {} succeed but deliver wrong data. {}",
             senders_of(check, copies), likely_obstacle(check, copies));
    }
    if (const auto copies = failed(PeerRoute::direct, PeerFailure::no_answer); !copies.empty()) {
        warn(gpu.warnings, "peer_hang", "Direct copies from {} hang. {}", senders_of(check, copies),
             likely_obstacle(check, copies));
    }
}

/// Direct copies over PCIe cross both cards' own links.
bool is_faster_than_pcie(const PeerCopy& copy, const MachineCheck& check) {
    return copy.route == PeerRoute::direct && copy.from != copy.to &&
           std::ranges::any_of(std::array{&copy.from, &copy.to}, [&](const std::string* address) {
               const auto* result = result_at(check, *address);
               const auto limit = result != nullptr && ceiling_of(*result).gb_per_s()
                                      ? result->slot->link.load.gb_per_s()
                                      : std::nullopt;
               return limit && copy.gb_per_s > limit;
           });
}

bool is_slower_than_host_route(const PeerCopy& copy, const MachineCheck& check) {
    constexpr double clearly_slower = 0.9;
    const auto* staged = find_copy(check, copy.from, copy.to, PeerRoute::host);
    return copy.route == PeerRoute::direct && copy.from != copy.to && copy.gb_per_s && staged != nullptr &&
           *copy.gb_per_s < clearly_slower * staged->gb_per_s.value_or(0);
}

/// Nothing if a route failed.
std::optional<double> best_rate(const MachineCheck& check, const std::string& from, const std::string& to) {
    std::optional<double> best;
    for (const auto route : {PeerRoute::host, PeerRoute::direct}) {
        const auto* copy = find_copy(check, from, to, route);
        if (copy != nullptr && copy->status == results::Status::failed) {
            return std::nullopt;
        }
        best = copy != nullptr ? std::max(best, copy->gb_per_s) : best;
    }
    return best;
}

}  // namespace

void judge_peers(MachineCheck& check) {
    for (auto& gpu : check.gpus) {
        judge_receiver(gpu, check);
    }
    const auto untested = copies_where(check, [](const PeerCopy& copy) {
        return copy.status == results::Status::failed && copy.failure != PeerFailure::wrong_data &&
               copy.failure != PeerFailure::no_answer;
    });
    if (!untested.empty()) {
        check.warnings.push_back(
            {"not_judged", fmt::format("Copies could not be tested {}: {}.", first_pair_of(check, untested),
                                       without_full_stop(untested.front()->reason))});
    }
    if (const auto slow = copies_where(check, [&](const auto& copy) { return is_slower_than_host_route(copy, check); });
        !slow.empty()) {
        const auto& first = *slow.front();
        warn(check.warnings, "peer_slower_than_host",
             "Direct copies are slower than through the host {} ({} against {} GB/s). {}", first_pair_of(check, slow),
             rate_digits(first.gb_per_s.value_or(0)),
             rate_digits(find_copy(check, first.from, first.to, PeerRoute::host)->gb_per_s.value_or(0)),
             likely_obstacle(check, slow));
    }
    if (const auto fast = copies_where(check, [&](const auto& copy) { return is_faster_than_pcie(copy, check); });
        !fast.empty()) {
        check.warnings.push_back(
            {"other_fabric", fmt::format("Direct copies are faster than PCIe {}, so they take another "
                                         "fabric, such as NVLink.",
                                         first_pair_of(check, fast))});
    }
    if (check.pairs_possible) {
        check.warnings.push_back(
            {"pairs_sampled",
             fmt::format("Only a sample of the pairs was measured: {} of {}.",
                         std::ranges::count(check.peers, PeerRoute::host, &PeerCopy::route), *check.pairs_possible)});
    }
}

const PeerCopy* find_copy(const MachineCheck& check, const std::string& from, const std::string& to, PeerRoute route) {
    const auto found = std::ranges::find_if(
        check.peers, [&](const PeerCopy& copy) { return copy.route == route && copy.from == from && copy.to == to; });
    return found != check.peers.end() ? &*found : nullptr;
}

std::vector<PairRate> ranked_pairs(const MachineCheck& check) {
    std::vector<PairRate> pairs;
    for (const auto& copy : check.peers) {
        if (copy.route == PeerRoute::host && copy.from < copy.to) {
            if (const auto rate =
                    std::min(best_rate(check, copy.from, copy.to), best_rate(check, copy.to, copy.from))) {
                pairs.push_back({copy.from, copy.to, *rate});
            }
        }
    }
    std::ranges::stable_sort(pairs, std::greater(), &PairRate::gb_per_s);
    return pairs;
}

std::span<const PairRate> best_pairs(std::span<const PairRate> ranked) {
    constexpr double as_good = 0.9;
    const auto is_as_good = [&](const PairRate& pair) { return pair.gb_per_s >= as_good * ranked.front().gb_per_s; };
    return ranked.first(static_cast<std::size_t>(std::ranges::count_if(ranked, is_as_good)));
}

}  // namespace slotbench::analysis
