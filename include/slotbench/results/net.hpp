#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "slotbench/results/fields.hpp"

namespace slotbench::results {

/// What one point of a host-to-host benchmark cost.
struct NetCost {
    std::optional<double> sender_cpu_us_per_kib;
    std::optional<double> receiver_cpu_us_per_kib;
    std::optional<double> header_percent_calculated;
    std::optional<double> header_percent_measured;

    bool operator==(const NetCost&) const = default;
    static void fields(auto& self, auto&& field) {
        field("sender_cpu_us_per_kib", self.sender_cpu_us_per_kib, "The sender's CPU time for each KiB of payload");
        field("receiver_cpu_us_per_kib", self.receiver_cpu_us_per_kib, "The receiver's likewise");
        field("header_percent_calculated", self.header_percent_calculated, "Headers' share of the wire, by arithmetic");
        field("header_percent_measured", self.header_percent_measured, "The same, from the interface's counters");
    }
};

/// The interface that a host-to-host benchmark went through.
struct NetInterface {
    std::optional<std::string> name;
    std::optional<std::string> driver;
    std::optional<std::uint32_t> mtu;

    bool operator==(const NetInterface&) const = default;
    static void fields(auto& self, auto&& field) {
        field("name", self.name, "The interface's name");
        field("driver", self.driver, "Its driver");
        field("mtu", self.mtu, "Its MTU in bytes");
    }
};

}  // namespace slotbench::results
