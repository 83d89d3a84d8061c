#pragma once

#include <string_view>

#include "slotbench/results/fields.hpp"

namespace slotbench::results {

/// From the least to the most serious. An `unreliable` figure is not the slot's: it is kept and marked wherever it is
/// shown, and enters no pool, finding, rank or limit.
enum class Severity { unknown, note, warning, unreliable, fault };
constexpr auto names(Severity /*tag*/) {
    using enum Severity;
    return Names<Severity, 4>{{{note, "note"}, {warning, "warning"}, {unreliable, "unreliable"}, {fault, "fault"}}};
}

struct WarningSpec {
    std::string_view code;
    Severity severity;  ///< the usual one; the judge may raise or lower it on evidence
    std::string_view meaning;
    std::string_view remedy;
};

/// Every warning that slotbench can give. `slotbench explain` and docs/warnings.md are made from it.
// clang-format off
inline constexpr WarningSpec warning_table[] = {
    // The slot and its link
    {"data_errors", Severity::fault, "Data that crossed the link came back changed.",
     "Stop using this slot for work that matters. Reseat the card, replace any riser, and undo any overclock."},
    {"pcie_errors", Severity::fault, "A link on the way to the GPU counted transmission errors during the run.",
     "Reseat the card, replace any riser, or lower the slot's PCIe generation in the BIOS."},
    {"expectation_missed", Severity::fault, "The machine is not what --expect-link, --expect-gpus or --min-bandwidth asked for.",
     "Check the slot, any riser and the BIOS's link settings, or correct the expectation."},
    {"gpu_unopened", Severity::fault, "PCI shows the card, but no driver offers it, or it would not open.",
     "Look in the system's log (dmesg) and at nvidia-smi. Check the card's driver, power cables and riser."},
    {"gpu_lost", Severity::fault, "The GPU stopped answering in the middle of a test.",
     "Look in the system's log (dmesg), check the card's power cables and riser, and restart the machine."},
    {"rate_low", Severity::fault, "The GPU moves data far more slowly than its PCIe links allow. A smaller shortfall is a warning.",
     "Swap it with another card: if the slowness follows, it is the card, and if not, the slot or the BIOS."},
    {"slower_than_like_cards", Severity::fault, "The GPU moves data over 15 % more slowly than cards of its model on like paths.",
     "Swap it with another card: if the slowness follows, it is the card, and if not, the slot or the BIOS."},
    {"past_pcie_errors", Severity::warning, "A link has logged many errors since the machine started. Uncorrected ones are a fault.",
     "Run `slotbench check --soak 60` to see whether they go on. If so, reseat the card and replace any riser."},
    {"latency_high", Severity::warning, "The GPU's latency is over half as much again as that of like cards on like paths.",
     "Look at the slot's power settings in the BIOS, and at which CPU socket it is wired to."},
    {"not_judged", Severity::unreliable, "Something that a verdict needs could not be measured or read.",
     "Remove the cause that the message names, and check again."},
    {"errors_unknown", Severity::note, "Link errors cannot be counted here, so they were not judged.",
     "`slotbench check --soak 60` still finds damaged data."},
    {"no_ceiling", Severity::note, "The link is a tunnel or a placeholder, so the rate was not held against it.",
     "Use --min-bandwidth to set a limit of your own."},
    {"gpus_left_out", Severity::note, "CUDA_VISIBLE_DEVICES, a like variable or the scheduler kept slotbench from some GPUs.",
     "Unset the variable, or name a GPU with --device."},
    {"better_slot", Severity::note, "The PCI tree shows a port on the CPU in which this card would be faster.",
     "See in the board's manual whether that port is a slot that the card fits."},
    {"attachment_differs", Severity::warning, "--attachment names another kind of slot than the PCI tree shows.",
     "Leave --attachment out, unless you know that the tree misleads."},
    {"link_narrow", Severity::warning, "Under load, a link used fewer lanes than both of its ends allow.",
     "See in the board's manual whether the slot is wired so, or shares its lanes. If not, reseat the card or its riser."},
    {"link_slow", Severity::warning, "Under load, a link ran at an older PCIe generation than both of its ends allow.",
     "Check the PCIe generation and link power settings in the BIOS, and try without any riser."},
    {"link_below_card", Severity::warning, "The link is slower than the card allows, and the slot's own limit cannot be read.",
     "See in the board's manual what the slot offers."},
    {"link_unsteady", Severity::warning, "The link fell below its best speed during some benchmarks.",
     "Set the GPU's power management to full performance. If it persists, run with --soak 60."},
    {"link_downtrained", Severity::warning, "The link lost speed or lanes in the middle of a soak.",
     "Set the GPU's power management to full performance. If it persists, reseat the card and replace any riser."},
    {"chipset_lanes", Severity::note, "The slot is wired to the chipset, which adds latency and shares one link to the CPU.",
     "Nothing is wrong. A slot that is wired to the CPU, usually the one nearest it, avoids both."},
    {"no_resizable_bar", Severity::warning, "The CPU can reach only a small window of the GPU's memory.",
     "If the card supports it, turn on Above 4G Decoding and Resizable BAR in the BIOS."},
    {"vram_in_use", Severity::warning, "Other programs hold most of the GPU's memory, so benchmarks may lack room.",
     "Close them, or unload the model that they hold, and run again."},
    {"activity_unknown", Severity::warning, "slotbench could not watch whether something else was using the GPU.",
     "Make sure that nothing was, before you rely on the figures."},
    {"far_numa_node", Severity::warning, "The host memory or the CPU that was used is on another NUMA node than the GPU.",
     "Run with --numa and the GPU's node, in a cpuset that has that node."},
    {"gpu_unseen", Severity::warning, "The machine has a GPU that no driver offers to slotbench.",
     "Install that card's driver. A container must also be given the GPU."},
    {"no_pcie_link", Severity::warning, "The device works in the host's own memory, so its figures say nothing about a slot.",
     "Choose a graphics card with --device; `slotbench devices` lists them."},
    {"label_conflict", Severity::warning, "The slot's label contradicts the saved runs of this machine.",
     "Give each slot one name of its own. `slotbench label FILE --slot NAME` renames a saved run."},
    {"simulated", Severity::warning, "The figures or the slot are those of a made-up machine.",
     "Do not quote them as measurements."},

    // One benchmark's figures
    {"benchmark_failed", Severity::fault, "A benchmark could not be finished, and gave no figure.",
     "Read the reason given. If the GPU was lost or hung, look in the kernel's log, and reseat the card."},
    {"gpu_busy", Severity::unreliable, "Something else was using the GPU or its link, so a figure may not be the slot's.",
     "Stop other programs that use the GPU, and any drive or card on the same link, and run again."},
    {"gpu_shared", Severity::note, "Another program, such as the desktop, took a small part of the GPU's time.",
     "The latency to host memory and the copy engines' rates are not affected. For the others, run with no desktop on this GPU."},
    {"idle_clocks", Severity::unreliable, "The GPU's clocks were at their idle speed when the figure was taken.",
     "Set the GPU's power management to full performance, and run again."},
    {"faster_than_link", Severity::unreliable, "The rate is higher than the link can carry, so the data took another way.",
     "Do not take it for the slot's speed. See with `slotbench topology` whether the link is reported correctly."},
    {"vram_at_cache_speed", Severity::unreliable, "The CPU read the GPU's memory faster than PCIe allows, so it was really in the host.",
     "Close programs that hold VRAM, or turn on Resizable BAR in the BIOS."},
    {"unstable", Severity::unreliable, "The samples fall into two groups, so no one figure describes them.",
     "Close other programs that use the GPU or the CPU, and run again."},
    {"unstable_points", Severity::warning, "At some points of the curve the samples fall into two groups.",
     "Go by the headline, or close other programs and run again."},
    {"timestamps_lag", Severity::warning, "The GPU's clock counted far less time than the CPU waited, so the figure may be too good.",
     "Run again on an idle machine."},
    {"page_faults", Severity::warning, "The curve steps up where page faults rose, so the step may be the operating system's.",
     "Go by the headline."},
    {"load_off_target", Severity::warning, "Latency under load was not measured at half of the link's peak rate, as it should be.",
     "Compare the curves and not the headlines."},
    {"interrupted", Severity::warning, "The run was stopped or saved before this benchmark had finished.",
     "Run it again for the whole curve."},
    {"duplex_limited", Severity::note, "Both directions together moved less than the link can carry in one.",
     "That may be the limit of the GPU or of the host's memory. Compare only with the same GPU."},
    {"no_transfer_queue", Severity::note, "The driver had no copy engine's queue for these copies, and used its command processor or a shader.",
     "Compare only with runs made the same way. RADV offers one with RADV_EXPERIMENTAL=transfer_queue (before Mesa 26.1, RADV_PERFTEST=transfer_queue)."},
    {"copied_through_cache", Severity::note, "The copies went through an NVIDIA GPU's cache, so the slot may carry a little more.",
     "On Linux, install the driver's CUDA library (libcuda.so.1)."},
    {"messages_split", Severity::note, "The largest messages would have held the GPU too long, and were timed in parts.",
     "Nothing is wrong."},
    {"not_pinned", Severity::note, "The measuring thread could not be held on one CPU core.",
     "Run outside the sandbox that forbids it, if the CPU's figures vary."},
    {"probes_unavailable", Severity::warning, "The CPU's cache snoops could not be counted, as --probes asked.",
     "Run as root, or lower kernel.perf_event_paranoid. Not every CPU has such a counter."},

    // Comparing runs
    {"gpu_differs", Severity::warning, "The runs used different GPU models, so a difference may be the card's.",
     "Swap the cards between the slots, and run again."},
    {"machine_differs", Severity::warning, "The runs are from different machines.",
     "A difference may come from the CPU, the memory or the board, and not from the slot."},
    {"link_differs", Severity::warning, "One slot ran at different link speeds or widths in the two runs.",
     "Find out why the link changed before you compare anything else."},
    {"driver_differs", Severity::warning, "The runs used different GPU drivers.", "To compare slots, use one driver for both."},
    {"bios_differs", Severity::warning, "The runs used different BIOS versions.", "To compare slots, use one BIOS for both."},
    {"display_differs", Severity::warning, "The GPU drove a display in only one of the runs.", "Connect the display alike in both."},
    {"bar_differs", Severity::warning, "The CPU's window on VRAM differs between the runs.", "Set Resizable BAR alike in both."},
    {"numa_differs", Severity::warning, "The GPU hung on different NUMA nodes.", "Part of a difference may be the node's."},
    {"settings_differ", Severity::warning, "The IOMMU or a power setting differs between the runs.", "Set them alike, and run again."},
    {"options_differ", Severity::warning, "The runs were started with different options.", "Use the same options for both."},
    {"interface_differs", Severity::warning, "The runs used different network interfaces.", "Part of a difference is the interface's."},
    {"memory_differs", Severity::warning, "Only one run had host memory that bypasses the GPU's cache.", "Use the same driver libraries in both."},
    {"api_differs", Severity::warning, "One run went through Vulkan and the other through CUDA.", "Use the same --api for both."},
    {"method_differs", Severity::warning, "One benchmark used another copy engine or another clock in each run.",
     "Part of a difference may be the method's. Use the same driver and release of slotbench for both."},
    {"version_differs", Severity::warning, "The runs were made with different releases of slotbench.", "To compare slots, use one release for both."},
    {"system_differs", Severity::warning, "The runs used different operating systems or kernels.", "To compare slots, use one system for both."},
    {"vram_use_differs", Severity::warning, "Other programs held much more of the GPU's memory in one of the runs.",
     "They may have used the GPU too. Close them, and run again."},
    {"runs_disagree", Severity::warning, "Runs of one slot lie too far apart for chance, so they were not averaged.",
     "Something changed between them, or one was disturbed. To set later runs against earlier ones, use compare --baseline."},
    {"impossible_value", Severity::unreliable, "A headline is zero, negative or astronomic, which no measurement gives.",
     "See whether the file was edited, or run the benchmark again."},
    {"sizes_differ", Severity::warning, "The two headlines were measured at different sizes.", "Compare the curves at one size."},
    {"units_differ", Severity::warning, "One benchmark is stored in two units, and was not compared.", "See whether a file was edited."},
    {"not_compared", Severity::note, "Some benchmarks were measured on one side only.", "Run them on both to compare them."},
    {"published", Severity::warning, "One side is someone else's figure, taken with another tool.", "Take the difference as a rough guide."},

    // Several GPUs together
    {"peer_data_errors", Severity::fault, "Direct copies from another GPU reported success, and delivered wrong data.",
     "Until that is mended, turn peer access off in your programs, as with NCCL_P2P_DISABLE=1."},
    {"peer_hang", Severity::fault, "Direct copies from another GPU did not end.",
     "Until that is mended, turn peer access off in your programs, as with NCCL_P2P_DISABLE=1."},
    {"lost_under_full_load", Severity::fault, "A GPU that works alone stopped answering while several GPUs worked.",
     "Look in the kernel's log, and check the power supply, its cables and any riser."},
    {"peer_slower_than_host", Severity::warning, "Direct copies between two GPUs are slower than copies through host memory.",
     "Your programs may be faster with peer access off."},
    {"shared_link_slow", Severity::warning, "The GPUs on one link together moved well below what it should carry.",
     "See whether a drive or a NIC on that link was busy. If not, spread the cards over other slots."},
    {"link_shared", Severity::note, "Several GPUs hang on one link to the CPU, and divide its rate when they copy at once.",
     "Nothing is wrong. It matters while they load data at the same time."},
    {"all_at_once", Severity::note, "The total rate of all GPUs at once, which only their links limit.", "Nothing is wrong."},
    {"host_limited", Severity::note, "All GPUs at once move less than their links allow, so the CPU or its memory is the limit.",
     "Fill every memory channel, and keep each GPU's data on its own NUMA node."},
    {"other_fabric", Severity::note, "Direct copies are faster than PCIe, so they take another fabric, such as NVLink.",
     "Nothing is wrong. Those figures say nothing of the slots."},
    {"pairs_sampled", Severity::note, "There are more than 16 GPUs, so only some of their pairs were measured.",
     "To measure particular pairs, name their GPUs with --device."},

    // Host to host
    {"frames_lost", Severity::warning, "Raw Ethernet frames were lost; only those that arrived are counted.", "Look for drops on the link."},
    {"dma_share_unknown", Severity::warning, "It is unknown whether DMA moved any frame across the bridge.", "Run as root, with debugfs mounted."},
    {"dma_not_used", Severity::warning, "ntb_transport has use_dma on, but the CPU copied every frame.",
     "It needs a free DMA channel when ntb_netdev is loaded, and frames of at least copy_bytes."},
    {"busy_machine", Severity::warning, "Other work kept CPUs busy before a network path was measured.", "Stop it, and run again."},
    {"unsteady", Severity::warning, "The rate varied by more than 10 % each way.", "Use a longer --duration, or hold each end on one CPU."},
    {"same_host", Severity::warning, "The peer runs on this machine, so the traffic may have crossed no link.", "Run the server on another host."},
    {"loopback_only", Severity::warning, "Only loopback was measured, so no PCIe link was crossed.",
     "Start `slotbench net serve` on another host, and name it as a peer."},
    {"imported", Severity::warning, "The figures were read from saved output of ntb_perf, which names no machine or time.",
     "Name them with --platform and --machine."},
};
// clang-format on

/// Null for a code from a later release.
constexpr const WarningSpec* find_warning(std::string_view code) {
    for (const auto& spec : warning_table) {
        if (spec.code == code) {
            return &spec;
        }
    }
    return nullptr;
}

}  // namespace slotbench::results
