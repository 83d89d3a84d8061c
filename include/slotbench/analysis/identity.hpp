#pragma once

#include <compare>
#include <string>
#include <vector>

#include "slotbench/results/result.hpp"

// Which runs are alike. Pools, baselines and outliers all go by these definitions.

namespace slotbench::analysis {

// NOLINTBEGIN(modernize-use-nullptr): the 0 is in the compiler's own code for <=>

/// The board and CPU count too: a live USB stick, or a name given with --machine, can follow its owner to another one.
struct Machine {
    std::string id, platform, board, cpu;  ///< the platform's name only where there is no id
    auto operator<=>(const Machine&) const = default;
};

/// One name can cover several models, which their PCI IDs tell apart. Empty in a host-to-host result.
struct GpuModel {
    std::string name, id;
    auto operator<=>(const GpuModel&) const = default;
};

/// Where a GPU sits in its machine. Equal on like machines.
struct Position {
    std::string address;             ///< lacking one, the slot's name
    std::vector<std::string> ports;  ///< from the root port down, without the bus numbers below it
    auto operator<=>(const Position&) const = default;
};

/// How a benchmark got its headline. Headlines by different methods are never averaged.
struct Method {
    results::Api api = results::Api::vulkan;
    std::string memory, copy_engine;
    std::string clock;  ///< the host's or the GPU's: a GPU's own clocks agree with each other
    auto operator<=>(const Method&) const = default;
};

// NOLINTEND(modernize-use-nullptr)

/// Equal for like machines with one GPU model.
using Hardware = std::pair<Machine, GpuModel>;

Machine machine_of(const results::Result& result);
GpuModel gpu_of(const results::Result& result);
Hardware hardware_of(const results::Result& result);
Position position_of(const results::Result& result);
Method method_of(const results::Result& result, const results::Benchmark& entry);

/// The same ports, whatever their bus numbers. Where the path cannot show a move, the user's word decides.
bool is_same_slot(const results::Result& a, const results::Result& b);

/// Whether the first result's slot is nearer the CPU, or as near and better linked.
bool is_nearer_cpu(const results::Result& first, const results::Result& second);

bool crosses_pcie(const results::Result& result);

// The best names that the result allows.
std::string gpu_model(const results::Result& result);
std::string gpu_model_and_id(const results::Result& result);
std::string slot_name(const results::Result& result);
std::string platform_name(const results::Result& result);

}  // namespace slotbench::analysis
