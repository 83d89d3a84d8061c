#include "slotbench/results/pci.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "slotbench/base/text.hpp"

namespace slotbench::results {
namespace {

constexpr std::array speeds_gts{2.5, 5.0, 8.0, 16.0, 32.0, 64.0, 128.0};

}  // namespace

std::optional<double> speed_of_generation(std::uint32_t generation) {
    return generation - 1 < speeds_gts.size() ? std::optional(speeds_gts.at(generation - 1)) : std::nullopt;
}

std::optional<std::uint32_t> LinkState::generation() const {
    const auto* found = std::ranges::find(speeds_gts, speed_gts.value_or(0));
    return found == speeds_gts.end() ? std::nullopt
                                     : std::optional(static_cast<std::uint32_t>(found - speeds_gts.begin() + 1));
}

std::optional<double> LinkState::gb_per_s() const {
    if (!speed_gts || !width || *width == 0) {
        return std::nullopt;
    }
    // 8b/10b up to PCIe 2, 128b/130b up to PCIe 5, then flits with 242 of 256 bytes in use.
    const double encoding = *speed_gts <= 5 ? 0.8 : *speed_gts <= 32 ? 128.0 / 130 : 242.0 / 256;
    return *speed_gts * *width * encoding / 8;
}

std::string format_link(const LinkState& link) {
    if (!link.speed_gts && !link.width) {
        return "unknown";
    }
    const auto generation = link.generation();
    const auto speed = generation       ? fmt::format("Gen{}", *generation)
                       : link.speed_gts ? fmt::format("{:g} GT/s", *link.speed_gts)
                                        : "Gen?";
    return fmt::format("{} x{}", speed, link.width ? std::to_string(*link.width) : "?");
}

std::optional<PciAddress> parse_pci_address(std::string_view text) {
    const auto halves = split(text, '.');
    auto parts = split(halves.front(), ':');
    if (parts.size() == 2) {
        parts.insert(parts.begin(), "0");
    }
    if (halves.size() != 2 || parts.size() != 3) {
        return std::nullopt;
    }
    const auto hex = [](std::string_view digits) { return parse_integer<std::uint32_t>(digits, 16); };
    const auto domain = hex(parts[0]);
    const auto bus = hex(parts[1]);
    const auto device = hex(parts[2]);
    const auto function = hex(halves[1]);
    if (!domain || !bus || !device || !function || *bus > 0xff || *device > 0x1f || *function > 7) {
        return std::nullopt;
    }
    return PciAddress{*domain, *bus, *device, *function};
}

std::string format_pci_address(const PciAddress& address) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", address.domain, address.bus, address.device, address.function);
}

const PciDevice* PciTree::find(std::string_view address) const {
    const auto found = std::ranges::find(devices, address, &PciDevice::address);
    return found == devices.end() ? nullptr : &*found;
}

}  // namespace slotbench::results
