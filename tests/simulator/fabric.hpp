#pragma once

#include <tuple>

#include "machine.hpp"

namespace slotbench::simulator {

/// A device, by its index in the machine; nothing for host memory.
using End = std::optional<std::size_t>;

/// What data crosses. A channel is one direction of a link, or any other limit that flows share.
struct Route {
    std::vector<std::size_t> channels;
    std::vector<std::size_t> devices;  ///< whose links it loads
    double alone_gb_per_s = unlimited;
};

/// The machine's links, and how flows share them.
class Fabric {
public:
    explicit Fabric(const Machine& machine);

    /// `is_copy` adds the GPUs' own limits on copies.
    const Route& route(End from, End to, bool is_copy);

    /// The rate of each flow, beside the traffic of other programs. A full channel is split evenly among the flows
    /// that nothing else holds back (max-min fairness).
    [[nodiscard]] std::vector<double> share(std::vector<const Route*> flows) const;

    /// How full those flows and other programs keep the fullest channel of a route, from 0 to 1.
    [[nodiscard]] double utilisation(const Route& route, std::vector<const Route*> flows) const;

private:
    void add_channel(Route& route, std::size_t channel) const;
    void add_limit(Route& route, double gb_per_s);
    Route find_route(End from, End to, bool is_copy);
    [[nodiscard]] std::vector<double> fair_rates(const std::vector<const Route*>& flows) const;

    const Machine* machine_;
    std::vector<double> capacities_gb_per_s_;
    std::map<std::tuple<End, End, bool>, Route> routes_;
    std::vector<Route> other_programs_;
};

}  // namespace slotbench::simulator
