#pragma once

#include <fmt/ranges.h>

#include "slotbench/analysis/judge/verdict.hpp"

namespace slotbench::analysis {

using WarningList = std::vector<results::Warning>;

/// The results of the machine's other cards of the same model.
using LikeCards = std::vector<const results::Result*>;

/// No read crosses PCIe in less time, so a faster one came from a cache.
inline constexpr double fastest_link_ns = 200;

/// Adds a warning that says what was seen, and then gives the table's remedy.
template <class... Values>
void warn(WarningList& warnings, const results::WarningCode& code, fmt::format_string<Values...> seen,
          Values&&... values) {
    warnings.emplace_back(code,
                          fmt::format("{}. {}", fmt::format(seen, std::forward<Values>(values)...), code.spec.remedy));
}

/// A recorded reason, made fit for the middle of a sentence.
std::string_view without_full_stop(std::string_view reason);

/// Each visible link of the path. A file from before they were saved has only the slot's own.
std::vector<results::PathLink> links_of(const results::Result& result);

/// The PCI functions from the root port down to the GPU. Empty without a slot.
std::span<const results::PciDevice> pci_path_of(const results::Result& result);

void add_new_warnings(WarningList& warnings, const WarningList& found);

/// Other use of the GPU or its link, and idle clocks. It weighs the benchmarks against each other, so it takes them
/// all.
void add_busy_warnings(results::Result& result);

WarningList figure_warnings(const results::Benchmark& benchmark, const results::Result& result);
WarningList slot_warnings(const results::Result& result, const LikeCards& like = {});
WarningList expectation_warnings(const results::Result& result);

void judge_links(const results::Result& result, const LikeCards& like, WarningList& warnings);
void judge_soaked_link(const results::LinkHealth& health, const results::Result& result, WarningList& warnings);
void judge_rates(const results::Result& result, const LikeCards& like, WarningList& warnings);
/// As `check` takes them: the link holds for the whole path, and what cannot be read is not judged.
void judge_gpu_expectations(const results::Expectations& expected, const results::Result& result,
                            WarningList& warnings);

/// These add to the warnings of the machine, and to those of the GPUs at fault.
void judge_shared_links(results::MachineCheck& check);
void judge_peers(results::MachineCheck& check);

void suggest_better_slot(const results::Result& result, const std::vector<results::PciDevice>& cpu_slots,
                         WarningList& warnings);

bool has_far_memory(const results::Result& result);

/// Each is a remedy, after the likely cause where a recorded fact suggests one.
std::string cause_of_low_rate(const results::Result& result);
std::string cause_of_high_latency(const results::Result& result);
std::string cause_of_errors(const results::Result& result);

/// Of a check whose verdicts are set.
std::string summary_of(const results::MachineCheck& check);

}  // namespace slotbench::analysis
