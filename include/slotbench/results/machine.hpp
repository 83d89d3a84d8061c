#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/fields.hpp"
#include "slotbench/results/pci.hpp"

namespace slotbench::results {

enum class DeviceType { discrete, integrated, virtual_gpu, software, unknown };
constexpr auto names(DeviceType /*tag*/) {
    using enum DeviceType;
    return Names<DeviceType, 4>{
        {{discrete, "discrete"}, {integrated, "integrated"}, {virtual_gpu, "virtual"}, {software, "software"}}};
}

enum class Api { vulkan, cuda, unknown };
constexpr auto names(Api /*tag*/) {
    return Names<Api, 2>{{{Api::vulkan, "vulkan"}, {Api::cuda, "cuda"}}};
}

enum class Attachment { cpu, chipset, northbridge, pcie_switch, thunderbolt, integrated, virtual_machine, unknown };
constexpr auto names(Attachment /*tag*/) {
    using enum Attachment;
    return Names<Attachment, 8>{{{cpu, "cpu"},
                                 {chipset, "chipset"},
                                 {northbridge, "northbridge"},
                                 {pcie_switch, "switch"},
                                 {thunderbolt, "thunderbolt"},
                                 {integrated, "integrated"},
                                 {virtual_machine, "virtual"},
                                 {unknown, "unknown"}}};
}

enum class Basis { detected, inferred, user, unknown };
constexpr auto names(Basis /*tag*/) {
    using enum Basis;
    return Names<Basis, 3>{{{detected, "detected"}, {inferred, "inferred"}, {user, "user"}}};
}

struct Platform {
    std::string name;
    std::optional<std::string> machine;
    std::optional<std::string> board;
    std::optional<std::string> bios;
    std::optional<std::string> cpu;
    std::optional<std::string> os;
    std::optional<std::string> kernel;
    std::optional<std::string> iommu;
    std::optional<std::string> aspm_policy;
    std::optional<std::string> power_plan;
    std::optional<std::string> host_name;

    bool operator==(const Platform&) const = default;
    static void fields(auto& self, auto&& field) {
        field("name", self.name, "From --platform, else from the board and CPU");
        field("machine", self.machine, "From --machine, else an opaque id that tells identical machines apart");
        field("board", self.board, "The motherboard's maker and model");
        field("bios", self.bios, "The firmware's version and date");
        field("cpu", self.cpu, "The processor's name");
        field("os", self.os, "The operating system");
        field("kernel", self.kernel, "The kernel's release");
        field("iommu", self.iommu, "How the GPU's addresses are translated");
        field("aspm_policy", self.aspm_policy, "The PCIe link power setting");
        field("power_plan", self.power_plan, "The Windows power plan", Presence::if_set);
        field("host_name", self.host_name, "Saved only with --identify", Presence::if_set);
    }
};

struct Device {
    std::string name;
    DeviceType type = DeviceType::unknown;
    std::optional<std::string> id;
    std::optional<std::string> address;
    std::optional<std::string> driver;
    bool crosses_pcie = false;
    std::optional<std::uint64_t> vram_bytes;
    std::optional<std::uint64_t> vram_held_by_others_bytes;
    std::optional<std::uint64_t> bar_bytes;
    std::optional<bool> drives_display;
    std::optional<std::int32_t> numa_node;
    Api api = Api::vulkan;
    std::optional<std::uint32_t> gpu_index;
    std::optional<std::string> uuid;

    bool operator==(const Device&) const = default;
    static void fields(auto& self, auto&& field) {
        field("name", self.name, "The GPU's model");
        field("type", self.type, "What kind of device Vulkan says it is");
        field("id", self.id, "vendor:device, in hexadecimal");
        field("address", self.address, "The PCI address");
        field("driver", self.driver, "The driver's name and version");
        field("crosses_pcie", self.crosses_pcie, "False where no PCIe link was measured");
        field("vram_bytes", self.vram_bytes, "The largest device-local heap");
        field("vram_held_by_others_bytes", self.vram_held_by_others_bytes, "How much of it was not ours to use");
        field("bar_bytes", self.bar_bytes, "The CPU's window on VRAM");
        field("drives_display", self.drives_display, "Whether a display was attached");
        field("numa_node", self.numa_node, "The NUMA node that the GPU hangs on");
        field("gpu_index", self.gpu_index, "The card's number, as nvidia-smi and `check` have it", Presence::if_set);
        field("uuid", self.uuid, "As nvidia-smi prints it; saved only with --identify", Presence::if_set);
        field("api", self.api, "The driver interface that did the work; vulkan where it is absent");
    }
};

struct SlotLink {
    std::optional<std::string> address;
    LinkState idle;
    LinkState load;
    LinkState best;
    LinkState card_max;
    LinkState narrowest;

    bool operator==(const SlotLink&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "The port whose link is the slot's");
        field("idle", self.idle, "Before the run");
        field("load", self.load, "While the GPU worked");
        field("best", self.best, "The most that both ends allow");
        field("card_max", self.card_max, "The most that the card allows");
        field("narrowest", self.narrowest, "The slowest visible link of the path, under load if that was seen");
    }
};

/// One link on the way from the CPU to the GPU.
struct PathLink {
    std::string name;
    std::string address;
    LinkState load;
    LinkState best;
    LinkState device_max;

    bool operator==(const PathLink&) const = default;
    static void fields(auto& self, auto&& field) {
        field("name", self.name, "The chip or card that it leads to, as the route names it");
        field("address", self.address, "The PCI address of that end");
        field("load", self.load, "The best that it reached while the GPU worked");
        field("best", self.best, "The most that both ends allow");
        field("device_max", self.device_max, "The most that the end nearer the GPU allows");
    }
};

/// The errors (AER) that one PCI function of the path counted.
struct PathErrors {
    std::string address;
    std::uint64_t corrected = 0;
    std::uint64_t uncorrected = 0;
    std::optional<std::uint64_t> replays;
    std::optional<std::uint64_t> corrected_since_boot;
    std::optional<std::uint64_t> uncorrected_since_boot;
    std::optional<std::uint64_t> replays_since_boot;

    bool operator==(const PathErrors&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "The PCI function that counted them");
        field("corrected", self.corrected, "During the run; the link sent these packets again");
        field("uncorrected", self.uncorrected, "During the run; these packets were lost");
        field("replays", self.replays, "During the run; packets that the GPU sent again, by its own count");
        field("corrected_since_boot", self.corrected_since_boot,
              "At the run's end. Null where this kind is not counted, and then `corrected` says nothing");
        field("uncorrected_since_boot", self.uncorrected_since_boot, "The same for uncorrected errors");
        field("replays_since_boot", self.replays_since_boot, "The same for replays");
    }
};

struct Slot {
    std::string label;
    Attachment attachment = Attachment::unknown;
    Basis attachment_basis = Basis::unknown;
    std::optional<std::uint32_t> chipset_hops;
    std::optional<std::uint32_t> switch_hops;
    std::vector<std::string> route;
    std::vector<PciDevice> path;
    SlotLink link;
    std::optional<std::uint64_t> pcie_errors;
    std::vector<std::string> notes;
    std::vector<PathLink> links;
    std::vector<PathErrors> errors;
    std::string name;
    std::optional<double> uptime_s;
    std::optional<Attachment> detected_attachment;

    bool operator==(const Slot&) const = default;
    static void fields(auto& self, auto&& field) {
        field("label", self.label, "From --slot, else from the attachment and the port");
        field("attachment", self.attachment, "What the slot hangs on");
        field("attachment_basis", self.attachment_basis, "Known IDs, a rule of thumb, or --attachment");
        field("detected_attachment", self.detected_attachment, "Where --attachment said otherwise", Presence::if_set);
        field("chipset_hops", self.chipset_hops, "Chipset chips on the path");
        field("switch_hops", self.switch_hops, "Switch levels on the path");
        field("route", self.route, "The hops by name, such as CPU, PROM21, GPU");
        field("path", self.path, "The PCI functions from the root port down to the GPU");
        field("link", self.link, "The slot's own link");
        field("pcie_errors", self.pcie_errors,
              "Errors counted on the path during the run; null if nothing counts them");
        field("notes", self.notes, "What the attachment rests on, where that is not a known ID", Presence::if_set);
        field("links", self.links, "Each visible link of the path, from the CPU down", Presence::if_set);
        field("errors", self.errors, "For each function of the path whose counters can be read", Presence::if_set);
        field("name", self.name, "What firmware calls the slot, usually as printed on the board", Presence::if_set);
        field("uptime_s", self.uptime_s, "The time since boot, for the counts in `errors`", Presence::if_set);
    }
};

}  // namespace slotbench::results
