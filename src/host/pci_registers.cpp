// Offsets and masks are those of the PCI Express Base Specification, as in Linux's pci_regs.h.
#include <array>

#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

/// Both lists are bounded by the room that they have, since a broken one may loop.
std::optional<unsigned> find_express_capability(const ReadRegister& read) {
    auto at = read(0x34).value_or(0) & 0xfcU;
    for (int left = 48; left > 0 && at >= 0x40; --left) {
        const auto header = read(at).value_or(0);
        if ((header & 0xffU) == 0x10) {
            return at;
        }
        at = header >> 8U & 0xfcU;
    }
    return std::nullopt;
}

std::optional<unsigned> find_acs_capability(const ReadRegister& read) {
    unsigned at = 0x100;
    for (int left = 480; left > 0 && at >= 0x100; --left) {
        const auto header = read(at).value_or(0);
        if ((header & 0xffffU) == 0x0d) {
            return at;
        }
        at = header >> 20U & 0xffcU;
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::uint32_t> packet_bytes_of(std::optional<std::uint32_t> code) {
    return code && *code <= 5 ? std::optional(128U << *code) : std::nullopt;
}

void read_express_registers(const ReadRegister& read, results::PciDevice& device) {
    const auto express = find_express_capability(read);
    if (!express) {
        return;
    }
    // A device that has left the bus reads as all ones.
    const auto bits = [&](unsigned offset, unsigned shift, unsigned mask) {
        const auto value = read(*express + offset);
        return value && *value != ~0U ? std::optional(*value >> shift & mask) : std::nullopt;
    };
    device.payload_limit_bytes = packet_bytes_of(bits(0x04, 0, 7));
    device.max_payload_bytes = packet_bytes_of(bits(0x08, 5, 7));
    device.max_read_request_bytes = packet_bytes_of(bits(0x08, 12, 7));

    // Before Linux 6.13, max_link_speed ignores this register, and so may overstate.
    if (const auto speed = results::speed_of_generation(bits(0x0c, 0, 15).value_or(0));
        speed && speed < device.max_link.speed_gts) {
        device.max_link.speed_gts = speed;
    }
    constexpr unsigned root_port = 4, downstream_port = 6, inside_processor = 9;
    const auto type = bits(0, 20, 15).value_or(inside_processor);
    const bool faces_down = type == root_port || type == downstream_port;
    if (const auto states = bits(0x10, 0, 3); states && !faces_down && type < inside_processor && device.aspm.empty()) {
        device.aspm = std::array{"off", "L0s", "L1", "L0s L1"}.at(*states);
    }
    if (!faces_down) {
        return;
    }
    if (bits(0, 16, 15) >= 2U) {  // the capability's first version ends before these
        device.target_speed_gts = results::speed_of_generation(bits(0x30, 0, 15).value_or(0));
        const auto seen = bits(0x30, 22, 3);
        if (seen > 0U || (seen && bits(0x2c, 23, 1) == 1U)) {  // none is known only where the port can detect one
            device.retimers = seen >= 2U ? 2U : seen;
        }
    }
    if (const auto acs = find_acs_capability(read)) {
        const auto control = read(*acs + 4);
        device.acs_redirects =
            control && *control != ~0U ? std::optional((*control >> 16U & 0x0cU) != 0) : std::nullopt;
    }
}

}  // namespace slotbench::host
