#pragma once

#include <array>
#include <string_view>

namespace slotbench::net {

struct CatalogEntry {
    std::string_view name;
    std::string_view unit;
    std::string_view description;
};

/// The benchmarks of `slotbench net run`, in the order run.
constexpr std::array<CatalogEntry, 3> catalog() {
    return {{{"net-stream", "Gbit/s", "TCP throughput to another host, by message size"},
             {"net-round-trip", "ns", "a TCP request to another host and its reply"},
             {"net-raw", "Gbit/s", "the same stream in bare Ethernet frames, without TCP/IP"}}};
}

}  // namespace slotbench::net
