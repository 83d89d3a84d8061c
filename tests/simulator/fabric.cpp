#include "fabric.hpp"

#include <algorithm>

namespace slotbench::simulator {
namespace {

constexpr double payload_share = 0.8;
constexpr double unknown_link_gb_per_s = 25;

// Each device has four channels, after the host's two.
enum Channel : std::size_t { link_up, link_down, copies_out, copies_in, channels_per_device };
constexpr std::size_t host_reads = 0;
constexpr std::size_t host_writes = 1;

std::size_t channel_of(std::size_t device, Channel channel) {
    return 2 + device * channels_per_device + channel;
}

}  // namespace

Fabric::Fabric(const Machine& machine) : machine_(&machine), capacities_gb_per_s_(2, machine.host_gb_per_s) {
    for (const auto& device : machine.devices) {
        const double link = payload_share * device.link.gb_per_s().value_or(unlimited);
        const double copies = device.gpu.value_or(GpuModel()).copy_gb_per_s;
        capacities_gb_per_s_.insert(capacities_gb_per_s_.end(), {link, link, copies, copies});
    }
    for (std::size_t index = 0; index < machine.devices.size(); ++index) {
        const auto& device = machine.devices[index];
        if (device.traffic_gb_per_s > 0) {
            add_limit(other_programs_.emplace_back(find_route({}, index, false)), device.traffic_gb_per_s);
        }
        if (device.gpu && device.gpu->neighbour == "uploads") {
            other_programs_.push_back(find_route({}, index, true));
        }
    }
}

void Fabric::add_channel(Route& route, std::size_t channel) const {
    if (capacities_gb_per_s_[channel] != unlimited) {
        route.channels.push_back(channel);
        route.alone_gb_per_s = std::min(route.alone_gb_per_s, capacities_gb_per_s_[channel]);
    }
}

void Fabric::add_limit(Route& route, double gb_per_s) {
    capacities_gb_per_s_.push_back(gb_per_s);
    add_channel(route, capacities_gb_per_s_.size() - 1);
}

Route Fabric::find_route(End from, End to, bool is_copy) {
    Route route;
    auto up = from ? machine_->way_up(*from) : std::vector<std::size_t>();
    auto down = to ? machine_->way_up(*to) : std::vector<std::size_t>();
    if (from && to) {
        const auto& receiver = *machine_->devices[*to].gpu;
        if (const double rate = std::min(machine_->devices[*from].gpu->fabric_gb_per_s, receiver.fabric_gb_per_s);
            rate > 0) {
            add_limit(route, rate);
            return route;
        }
        add_limit(route, receiver.peer_gb_per_s);
        // Traffic between peers turns round at the first bridge that they share.
        while (!up.empty() && !down.empty() && up.back() == down.back()) {
            up.pop_back();
            down.pop_back();
        }
    } else {
        add_channel(route, from ? host_writes : host_reads);
    }
    for (const auto& [way, channel] : {std::pair(&up, link_up), std::pair(&down, link_down)}) {
        for (const auto device : *way) {
            route.devices.push_back(device);
            add_channel(route, channel_of(device, channel));
        }
    }
    if (is_copy && from) {
        add_channel(route, channel_of(*from, copies_out));
    }
    if (is_copy && to) {
        add_channel(route, channel_of(*to, copies_in));
    }
    if (route.channels.empty()) {
        add_limit(route, unknown_link_gb_per_s);
    }
    return route;
}

const Route& Fabric::route(End from, End to, bool is_copy) {
    const std::tuple key(from, to, is_copy);
    const auto known = routes_.find(key);
    return known != routes_.end() ? known->second : routes_[key] = find_route(from, to, is_copy);
}

std::vector<double> Fabric::fair_rates(const std::vector<const Route*>& flows) const {
    if (flows.size() == 1) {
        return {flows.front()->alone_gb_per_s};
    }
    std::vector<double> rates(flows.size());
    auto left = capacities_gb_per_s_;
    std::vector<int> unsettled(left.size());
    for (const auto* flow : flows) {
        for (const auto channel : flow->channels) {
            left[channel] *= ++unsettled[channel] == 2 ? 1 - machine_->contention_loss : 1;
        }
    }
    // The flows through the tightest channel get even parts of it, and the rest share what they leave.
    for (;;) {
        std::size_t tightest = 0;
        double part = unlimited;
        for (std::size_t channel = 0; channel < left.size(); ++channel) {
            if (unsettled[channel] > 0 && left[channel] / unsettled[channel] < part) {
                tightest = channel;
                part = left[channel] / unsettled[channel];
            }
        }
        if (part == unlimited) {
            return rates;
        }
        for (std::size_t flow = 0; flow < flows.size(); ++flow) {
            if (rates[flow] == 0 && std::ranges::count(flows[flow]->channels, tightest) > 0) {
                rates[flow] = part;
                for (const auto channel : flows[flow]->channels) {
                    left[channel] -= part;
                    --unsettled[channel];
                }
            }
        }
    }
}

std::vector<double> Fabric::share(std::vector<const Route*> flows) const {
    for (const auto& other : other_programs_) {
        flows.push_back(&other);
    }
    return fair_rates(flows);
}

double Fabric::utilisation(const Route& route, std::vector<const Route*> flows) const {
    for (const auto& other : other_programs_) {
        flows.push_back(&other);
    }
    if (flows.empty()) {
        return 0;
    }
    const auto rates = fair_rates(flows);
    double fullest = 0;
    for (const auto channel : route.channels) {
        double used = 0;
        for (std::size_t flow = 0; flow < flows.size(); ++flow) {
            used += std::ranges::count(flows[flow]->channels, channel) > 0 ? rates[flow] : 0;
        }
        fullest = std::max(fullest, used / capacities_gb_per_s_[channel]);
    }
    return fullest;
}

}  // namespace slotbench::simulator
