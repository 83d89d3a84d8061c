#include "slotbench/topology/tree_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/topology/classify.hpp"
#include "slotbench/topology/device_kinds.hpp"

namespace slotbench::topology {
namespace {

std::string count_text(const std::optional<std::uint32_t>& count, const char* what) {
    if (!count) {
        return fmt::format("{} hops unknown", what);
    }
    return fmt::format("{} {} hop{}", *count, what, *count == 1 ? "" : "s");
}

std::string link_text(const Link& link) {
    if (link.tunnelled) {
        return "tunnel, rate not reported";
    }
    if (link.now == results::LinkState{}) {
        return link.best == link.now ? "link unknown" : "up to " + results::format_link(link.best);
    }
    auto text = results::format_link(link.now);
    if (link.allowed() != link.now) {
        text += " now, up to " + results::format_link(link.allowed());
    }
    return text;
}

std::string hop_lines(const Placement& placement) {
    std::size_t width = 0;
    for (std::size_t depth = 0; depth < placement.hops.size(); ++depth) {
        width = std::max(width, 3 * depth + placement.hops[depth].name.size());
    }
    std::string text = "  CPU\n";
    std::size_t indent = 0;
    for (const auto& hop : placement.hops) {
        text += fmt::format("  {}└─ {}", std::string(indent, ' '), hop.name);
        if (hop.link) {
            text += fmt::format("{}  {}  {}{}", std::string(width - indent - hop.name.size(), ' '), hop.link->address,
                                link_text(*hop.link), &*hop.link == placement.narrowest_link() ? "  <- narrowest" : "");
        }
        text += '\n';
        indent += 3;
    }
    return text;
}

std::string device_text(const results::PciTree& tree, const results::PciDevice& device, std::size_t twins) {
    const auto placement = classify(tree, device.address);
    auto text = fmt::format("{} {}  {}[{}]{}\n", kind_name(kind_of(device)), device.address,
                            device.name ? printable(*device.name) + " " : "", device.id,
                            twins > 0 ? fmt::format(", one of {} functions", twins + 1) : "");
    text += fmt::format("  {}{}: {}  ({}, {})\n", results::name_of(placement.attachment),
                        placement.basis == results::Basis::inferred ? " (inferred)" : "",
                        fmt::join(placement.route(), " > "), count_text(placement.chipset_hops, "chipset"),
                        count_text(placement.switch_hops, "switch"));
    if (placement.attachment != results::Attachment::integrated) {
        text += hop_lines(placement);
    }
    for (const auto& note : placement.notes) {
        text += fmt::format("  {}\n", note);
    }
    return text;
}

/// The ports of one network card, or the virtual functions of one device, share a path.
bool are_twins(const results::PciDevice& first, const results::PciDevice& second) {
    return first.parent && first.parent == second.parent && first.id == second.id && kind_of(first) != Kind::gpu;
}

}  // namespace

std::string tree_text(const results::PciTree& tree) {
    std::vector<std::string> blocks;
    const auto& devices = tree.devices;
    for (const auto kind : {Kind::gpu, Kind::nic, Kind::nvme}) {
        for (auto device = devices.begin(); device != devices.end(); ++device) {
            const auto is_twin = [&](const auto& other) { return are_twins(*device, other); };
            if (kind_of(*device) == kind && std::none_of(devices.begin(), device, is_twin)) {
                blocks.push_back(device_text(tree, *device, std::count_if(device + 1, devices.end(), is_twin)));
            }
        }
    }
    if (devices.empty()) {
        return "No PCI devices were found.\n";
    }
    if (blocks.empty()) {
        return "No GPU, NIC or NVMe drive was found. --json lists the other PCI devices.\n";
    }
    return fmt::format("{}", fmt::join(blocks, "\n"));
}

}  // namespace slotbench::topology
