#include "slotbench/topology/device_kinds.hpp"

#include <algorithm>
#include <array>

#include "slotbench/topology/classify.hpp"
#include "slotbench/topology/known_ids.hpp"

namespace slotbench::topology {

Kind kind_of(const results::PciDevice& device) {
    const auto& code = device.pci_class;
    if (code.starts_with("03") ||
        (code == "1200" && vendor_of(device) == "1002")) {  // Instinct calls itself an accelerator
        return look_up_id(device.id).role == Role::basic_display ? Kind::other : Kind::gpu;
    }
    if (code.starts_with("02") || code == "0c06") {  // the second is InfiniBand's old class
        return Kind::nic;
    }
    if (code == "0108") {
        return Kind::nvme;
    }
    // Non-transparent bridges have class 0680, and end the tree like any other device.
    return code.starts_with("06") && code != "0680" ? Kind::bridge : Kind::other;
}

std::string_view kind_name(Kind kind) {
    constexpr std::array<std::string_view, 5> kind_names{"GPU", "NIC", "NVMe", "bridge", "device"};
    return kind_names.at(static_cast<std::size_t>(kind));
}

std::string_view vendor_of(const results::PciDevice& device) {
    return std::string_view(device.id).substr(0, 4);
}

bool is_discrete_gpu(const results::PciTree& tree, const results::PciDevice& device) {
    // NVIDIA, AMD, Intel and Moore Threads. Consoles and emulated displays come from many more makers.
    constexpr std::array<std::string_view, 4> makers{"10de", "1002", "8086", "1ed5"};
    if (kind_of(device) != Kind::gpu || std::ranges::count(makers, vendor_of(device)) == 0) {
        return false;
    }
    // Intel's integrated graphics keep their address when they are passed to a guest.
    const bool intel_integrated = vendor_of(device) == "8086" && device.address.starts_with("0000:00:02.");
    return !intel_integrated && classify(tree, device.address).attachment != results::Attachment::integrated;
}

}  // namespace slotbench::topology
