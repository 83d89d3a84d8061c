#include "slotbench/suite/together.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/benchmarks/several_gpus.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/uplinks.hpp"

namespace slotbench::suite {
namespace {

using benchmarks::HostTraffic;
using results::PeerFailure;
using results::SharedLink;

/// A link, and the positions of the GPUs on it.
struct GpuGroup {
    SharedLink link;
    HostTraffic::Selection members;
};

/// As it was seen while a GPU behind it worked.
results::LinkState loaded_state(const topology::Uplink& uplink, const results::MachineCheck& check) {
    for (const auto& gpu : check.gpus) {
        if (uplink.link && !uplink.link->tunnelled && gpu.result && gpu.result->slot) {
            const auto& links = gpu.result->slot->links;
            if (const auto seen = std::ranges::find(links, uplink.link->address, &results::PathLink::address);
                seen != links.end()) {
                return seen->load;
            }
        }
    }
    return {};
}

/// The GPUs of the list come first among GPUs, so that the lists of rates line up with the devices.
GpuGroup group_of(SharedLink link, const std::vector<std::string>& addresses, const results::PciTree& tree) {
    const auto kind_at = [&](const std::string& address) {
        const auto* device = tree.find(address);
        return device != nullptr ? topology::kind_of(*device) : topology::Kind::gpu;
    };
    std::stable_partition(link.devices.begin(), link.devices.end(), [&](const std::string& address) {
        return kind_at(address) != topology::Kind::gpu || std::ranges::count(addresses, address) > 0;
    });
    GpuGroup group;
    std::vector<std::string> devices;
    for (const auto& address : link.devices) {
        for (std::size_t position = 0; position < addresses.size(); ++position) {
            if (addresses[position] == address) {
                group.members.push_back(position);
                link.gpus.push_back(address);
            }
        }
        const auto times = std::max<std::ptrdiff_t>(1, std::ranges::count(addresses, address));  // --device 0,0
        devices.insert(devices.end(), times, address);
        link.device_kinds.insert(link.device_kinds.end(), times, std::string(topology::kind_name(kind_at(address))));
    }
    link.devices = devices;
    group.link = std::move(link);
    return group;
}

/// Of links in a row that carry the same GPUs, it keeps the narrowest. The last group is that of all GPUs.
std::vector<GpuGroup> groups_of(const std::vector<std::string>& addresses, const results::PciTree& tree,
                                const results::MachineCheck& check) {
    std::vector<GpuGroup> groups;
    const auto add = [&](const SharedLink& link) {
        auto group = group_of(link, addresses, tree);
        const auto same = std::ranges::find(groups, group.members, &GpuGroup::members);
        if (same == groups.end() && group.members.size() > 1) {
            groups.push_back(std::move(group));
        } else if (same != groups.end() && link.link.is_slower_than(same->link.link)) {
            *same = std::move(group);
        }
    };
    std::vector<std::string> cards;
    for (const auto& address : addresses) {
        if (std::ranges::count(cards, address) == 0) {
            cards.push_back(address);
        }
    }
    for (const auto& uplink : topology::shared_uplinks(tree, cards)) {
        add({.address = uplink.address,
             .devices = uplink.devices,
             .name = uplink.name,
             .link = loaded_state(uplink, check)});
    }
    for (const auto& address : cards) {  // a card that is open twice shares its own link
        add({.address = address, .devices = {address}, .name = "card"});
    }
    groups.push_back(group_of({.devices = cards}, addresses, tree));
    return groups;
}

std::vector<double> all_rounded(std::vector<double> values) {
    std::ranges::transform(values, values.begin(), [](double value) { return results::rounded(value); });
    return values;
}

void measure_group_rates(HostTraffic& traffic, std::vector<GpuGroup>& groups, std::vector<double> SharedLink::*alone,
                         std::vector<double> SharedLink::*together) {
    std::map<HostTraffic::Selection, HostTraffic::Rates> known;
    const auto rates_of = [&](const HostTraffic::Selection& gpus) -> const HostTraffic::Rates& {
        return known.contains(gpus) ? known.at(gpus) : known[gpus] = traffic.measure(gpus);
    };
    for (auto& [link, members] : groups) {
        for (const auto gpu : members) {
            (link.*alone).push_back(results::rounded(rates_of({gpu}).gb_per_s.front()));
        }
        link.*together = all_rounded(rates_of(members).gb_per_s);
        link.overlapped = link.overlapped && rates_of(members).overlapped;
    }
}

void measure_group_latencies(HostTraffic& uploads, GpuGroup& group) {
    std::vector<double> alone;
    std::vector<double> together;
    for (const auto gpu : group.members) {
        auto neighbours = group.members;
        std::erase(neighbours, gpu);
        const auto idle_ns = uploads.latency_ns(gpu, {});
        const auto loaded_ns = idle_ns ? uploads.latency_ns(gpu, neighbours) : std::nullopt;
        if (!idle_ns || !loaded_ns) {
            return;
        }
        alone.push_back(*idle_ns);
        together.push_back(*loaded_ns);
    }
    group.link.alone_latency_ns = all_rounded(alone);
    group.link.together_latency_ns = all_rounded(together);
}

/// The GPUs, open side by side. One that fails drops out, and the others go on.
class OpenGpus {
public:
    OpenGpus(const std::vector<Participant>& gpus, results::MachineCheck& check) : check_(&check) {
        for (const auto& gpu : gpus) {
            try {
                open_.push_back(
                    std::make_unique<benchmarks::OpenGpu>(gpu.target.device, gpu.target.node, gpu.upload_gb_per_s));
                remaining.push_back(gpu);
            } catch (const Stopped&) {
                throw;
            } catch (const Error& error) {
                check.dropouts.push_back({gpu.address, PeerFailure::other, error.what()});
            }
        }
    }

    /// Does the work, and does it again whenever a GPU has dropped out or changed its clock.
    void attempt(const std::function<void()>& work) {
        while (open_.size() > 1) {
            try {
                return work();
            } catch (const gpu::ClockChanged&) {
                continue;  // each queue does that at most once
            } catch (const benchmarks::DataDamaged& damage) {
                drop(damage.gpu, PeerFailure::wrong_data, damage.what());
            } catch (const Stopped&) {
                throw;
            } catch (const Error& error) {
                if (!drop_lost(error.what())) {
                    check_->dropouts.push_back({std::nullopt, PeerFailure::other, error.what()});
                    return;
                }
            }
        }
    }

    void measure_shared_links(const results::PciTree& tree) {
        std::vector<benchmarks::OpenGpu*> gpus;
        std::vector<std::string> addresses;
        for (std::size_t position = 0; position < open_.size(); ++position) {
            gpus.push_back(open_[position].get());
            addresses.push_back(remaining[position].address);
        }
        auto groups = groups_of(addresses, tree, *check_);
        {
            HostTraffic uploads(gpus, HostTraffic::Direction::upload);
            measure_group_rates(uploads, groups, &SharedLink::alone_gb_per_s, &SharedLink::together_gb_per_s);
            std::for_each(groups.begin(), groups.end() - 1,
                          [&](GpuGroup& group) { measure_group_latencies(uploads, group); });
        }
        HostTraffic downloads(gpus, HostTraffic::Direction::download);
        measure_group_rates(downloads, groups, &SharedLink::download_alone_gb_per_s,
                            &SharedLink::download_together_gb_per_s);
        check_->all_at_once = groups.back().link;
        std::transform(groups.begin(), groups.end() - 1, std::back_inserter(check_->shared_links),
                       [](const GpuGroup& group) { return group.link; });
    }

    void measure_pairs_through_host() {
        std::vector<results::PeerCopy> copies;
        for (const auto& [from, to] : pairs_to_measure(open_.size())) {
            auto& copy = copies.emplace_back(
                results::PeerCopy{remaining[from].address, remaining[to].address, results::PeerRoute::host});
            const gpu::Stopwatch stopwatch(clock());
            benchmarks::copy_through_host(*open_[from], *open_[to], copy);
            copy.duration_s = results::rounded(stopwatch.elapsed().count());
        }
        check_->peers = copies;
    }

    /// It is the machine's, and outlives its GPUs.
    [[nodiscard]] const gpu::Clock& clock() const { return open_.at(0)->device->clock(); }

    std::vector<Participant> remaining;

private:
    void drop(std::size_t position, PeerFailure failure, const std::string& reason) {
        check_->dropouts.push_back({remaining[position].address, failure, reason});
        remaining.erase(remaining.begin() + static_cast<std::ptrdiff_t>(position));
        open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(position));
    }

    bool drop_lost(const std::string& reason) {
        const auto before = open_.size();
        for (auto position = before; position-- > 0;) {
            if (!open_[position]->answers()) {
                drop(position, PeerFailure::no_answer, reason);
            }
        }
        return open_.size() < before;
    }

    results::MachineCheck* check_;
    std::vector<std::unique_ptr<benchmarks::OpenGpu>> open_;  ///< one for each that remains
};

}  // namespace

std::vector<GpuPair> pairs_to_measure(std::size_t gpus) {
    constexpr std::size_t most_pairs = std::size_t{16} * 15;
    std::set<std::size_t> distances;
    // From the next in the list, which is often on the same switch, to the one opposite; and each of those both ways.
    const auto farthest = gpus / 2;
    const auto count = gpus <= 16 ? farthest : std::max<std::size_t>(2, most_pairs / gpus / 2);
    for (std::size_t index = 0; index < count; ++index) {
        const auto distance = 1 + index * (farthest - 1) / std::max<std::size_t>(count - 1, 1);
        distances.insert({distance, gpus - distance});
    }
    std::vector<GpuPair> pairs;
    for (std::size_t from = 0; from < gpus; ++from) {
        for (const auto distance : distances) {
            pairs.emplace_back(from, (from + distance) % gpus);
        }
    }
    std::ranges::sort(pairs);
    return pairs;
}

void measure_together(const Machine& machine, const std::vector<Participant>& gpus, results::MachineCheck& check,
                      const std::function<void(const std::string&)>& on_step) {
    if (gpus.size() < 2) {
        return;
    }
    std::vector<Participant> remaining;
    double taken_s = 0;
    {
        on_step("GPUs together");
        OpenGpus open(gpus, check);
        if (open.remaining.empty()) {
            return;
        }
        const gpu::Stopwatch stopwatch(open.clock());
        open.attempt([&] { open.measure_shared_links(machine.tree); });
        on_step("Pairs, through host memory");
        open.attempt([&] { open.measure_pairs_through_host(); });
        remaining = open.remaining;
        taken_s = stopwatch.elapsed().count();
    }
    const auto pairs = pairs_to_measure(remaining.size());
    if (const auto possible = remaining.size() * (remaining.size() - 1); pairs.size() < possible) {
        check.pairs_possible = possible;
    }
    on_step("Pairs, directly");
    measure_direct_pairs(remaining, pairs, [&](const results::PeerCopy& copy) {
        check.peers.push_back(copy);
        taken_s += copy.duration_s.value_or(0);
    });
    check.together_s = results::rounded(taken_s);
}

}  // namespace slotbench::suite
