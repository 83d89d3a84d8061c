#pragma once

#include <string>
#include <vector>

#include "slotbench/results/result.hpp"

// What tells two results' machines, slots and settings apart. Keys are for comparing, never for showing.

namespace slotbench::analysis {

std::string machine_key(const results::Result& result);

/// Empty in a host-to-host result.
std::string gpu_model(const results::Result& result);

/// One name can cover several models, which their PCI IDs tell apart.
std::string gpu_key(const results::Result& result);
std::string gpu_model_and_id(const results::Result& result);
bool gpu_models_differ(const results::Result& a, const results::Result& b);

/// Equal for like machines with one GPU model.
std::string hardware_key(const results::Result& result);

/// Equal for the results that belong in one group: one machine, one GPU model, one kind of source.
std::string group_key(const results::Result& result);

/// Equal for results that may be pooled: the PCI path, or lacking one the address and the label.
std::string slot_key(const results::Result& result);

/// The same ports, whatever their bus numbers. Where the path cannot show a move, the user's word decides.
bool is_same_slot(const results::Result& a, const results::Result& b);

/// The slot's label, or else the best name for it that the result allows.
std::string slot_name(const results::Result& result);

/// The platform's name, or else the best name for it that the result allows.
std::string platform_name(const results::Result& result);

bool crosses_pcie(const results::Result& result);

/// Whether the first result's slot is nearer the CPU, or as near and better linked.
bool is_nearer_cpu(const results::Result& first, const results::Result& second);

/// Joins texts so that different lists never give the same key.
std::string key_from(const std::vector<std::string>& parts);

}  // namespace slotbench::analysis
