// How a link is set up, and which slot it is, from sysfs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <fstream>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

/// The files lie at the link's lower end, and are absent where the kernel does not control ASPM.
std::string read_aspm_states(const Path& folder) {
    constexpr std::array<std::array<const char*, 2>, 4> states{
        {{"l0s_aspm", "L0s"}, {"l1_aspm", "L1"}, {"l1_1_aspm", "L1.1"}, {"l1_2_aspm", "L1.2"}}};
    std::vector<const char*> enabled;
    bool known = false;
    for (const auto& [file, name] : states) {
        const auto setting = read_decimal<int>(folder / "link" / file);
        known = known || setting;
        if (setting == 1) {
            enabled.push_back(name);
        }
    }
    return !known ? "" : enabled.empty() ? "off" : fmt::format("{}", fmt::join(enabled, " "));
}

/// Only root can read past the first 64 bytes. Each register is read alone: a whole space is slow in a guest, and
/// some devices fail on registers that they do not have.
void read_config_space(const Path& file, results::PciDevice& device) {
    if (std::error_code error; !std::filesystem::is_regular_file(file, error)) {
        return;
    }
    std::ifstream config;
    config.rdbuf()->pubsetbuf(nullptr, 0);
    config.open(file, std::ios::binary);
    const auto read = [&](unsigned offset) -> std::optional<std::uint32_t> {
        std::uint32_t value = 0;
        config.clear();
        return config.seekg(offset).read(reinterpret_cast<char*>(&value), sizeof value) ? std::optional(value)
                                                                                        : std::nullopt;
    };
    read_express_registers(read, device);
}

std::string read_if_allowed(const Path& file) {
    try {
        std::error_code error;
        return std::filesystem::is_regular_file(file, error) ? read_file(file, MiB) : "";
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

SysfsSlots::SysfsSlots(const Path& sysfs) {
    auto table = read_if_allowed(sysfs / "firmware/dmi/tables/DMI");
    for (const auto& entry : table.empty() ? entries_of(sysfs / "firmware/dmi/entries") : std::vector<Path>{}) {
        table += path_text(entry.filename()).starts_with("9-") ? read_if_allowed(entry / "raw") : "";
    }
    printed_names_ = smbios_slot_names(table);
    for (const auto& slot : entries_of(sysfs / "bus/pci/slots")) {
        numbered_.emplace(read_attribute(slot / "address").value_or(""), slot);
    }
}

void SysfsSlots::describe(const Path& folder, results::PciDevice& device) const {
    const auto own_slot = numbered_.find(device.address.substr(0, device.address.rfind('.')));
    if (const auto printed = printed_names_.find(device.address); printed != printed_names_.end()) {
        device.slot_name = printed->second;
    } else if (own_slot != numbered_.end()) {
        // Firmware that numbers no slots leaves all at 0, and the kernel then calls them 0, 0-1 and so on.
        device.slot_number = parse_integer<std::uint32_t>(path_text(own_slot->second.filename()));
        device.slot_number = device.slot_number > 0U ? device.slot_number : std::nullopt;
    }
    // A port's slot has the true limit where max_link_speed overstates it, and needs no root.
    if (const auto bus = read_decimal<unsigned>(folder / "secondary_bus_number")) {
        const auto below = numbered_.find(fmt::format("{}:{:02x}:00", split(device.address, ':').front(), *bus));
        const auto limit = below == numbered_.end() ? std::nullopt : read_link_speed(below->second / "max_bus_speed");
        device.max_link.speed_gts = limit && limit < device.max_link.speed_gts ? limit : device.max_link.speed_gts;
    }
}

void read_sysfs_settings(const Path& folder, results::PciDevice& device) {
    device.aspm = read_aspm_states(folder);
    read_config_space(folder / "config", device);
    for (int bar = 0; bar < 6; ++bar) {
        if (std::error_code error; std::filesystem::exists(folder / fmt::format("resource{}_resize", bar), error)) {
            device.can_resize_bar = true;
        }
    }
}

std::optional<double> read_link_speed(const Path& file) {
    const auto text = read_attribute(file).value_or("");
    const auto speed = parse_number<double>(split(text, ' ').front());
    return speed >= 1 && speed <= 1024 ? speed : std::nullopt;
}

// sysfs does not say which cable carries which PCI device, so the rate is known only where all cables agree.
std::optional<double> read_sysfs_tunnel_gbit_per_s(const Path& sysfs) {
    std::set<double> rates;
    for (const auto& router : entries_of(sysfs / "bus/thunderbolt/devices")) {
        const auto speed = read_link_speed(router / "rx_speed");
        const auto lanes = read_decimal<unsigned>(router / "rx_lanes");
        if (speed && lanes >= 1U && lanes <= 4U && read_attribute(router / "authorized") != "0") {
            rates.insert(*speed * lanes.value_or(1));
        }
    }
    return rates.size() == 1 ? std::optional(*rates.begin()) : std::nullopt;
}

}  // namespace slotbench::host
