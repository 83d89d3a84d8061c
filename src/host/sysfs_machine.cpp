#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

/// A wired port that is part of the machine, under the address that it was made with.
bool is_fixed_network_port(const Path& port) {
    std::error_code error;
    const auto has = [&](const char* entry) { return std::filesystem::exists(port / entry, error); };
    return has("device") && !has("phy80211") && !has("device/physfn") &&
           read_attribute(port / "addr_assign_type") == "0" &&
           read_attribute(port / "device/removable") != "removable" &&
           path_text(std::filesystem::read_symlink(port, error)).find("/usb") == std::string::npos;
}

/// Whether a list such as "0-3,8" has the number.
bool list_has(std::string_view list, int number) {
    return std::ranges::any_of(split(list, ','), [&](std::string_view range) {
        const auto ends = split(range, '-');
        const auto first = parse_integer<int>(ends.front());
        return first && *first <= number && number <= parse_integer<int>(ends.back());
    });
}

}  // namespace

std::vector<Path> entries_of(const Path& folder) {
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    std::ranges::sort(entries, {}, &Path::native);
    return entries;
}

Firmware read_sysfs_firmware(const Path& sysfs) {
    std::error_code error;
    const auto link = sysfs / "class/dmi/id";
    const auto folder = std::filesystem::exists(link, error) ? link : sysfs / "devices/virtual/dmi/id";
    const auto read = [&](const char* name) { return read_attribute(folder / name); };
    Firmware firmware{read("sys_vendor"), read("product_name"), read("board_vendor"),
                      read("board_name"), read("bios_version"), read("bios_date")};
    if (const auto model = read_attribute(sysfs / "firmware/devicetree/base/model"); model && !firmware.system_name) {
        firmware.system_name = model->substr(0, model->find('\0'));
    }
    return firmware;
}

std::optional<std::string> read_sysfs_aspm_policy(const Path& sysfs) {
    const auto choices = read_attribute(sysfs / "module/pcie_aspm/parameters/policy").value_or("");
    for (const auto choice : split(choices, ' ')) {
        if (choice.size() > 2 && choice.front() == '[' && choice.back() == ']') {
            return std::string(choice.substr(1, choice.size() - 2));
        }
    }
    return std::nullopt;
}

// The board's own serial number is for root alone, and would give sudo another id. The lowest address is taken
// because interface names change when a card moves.
std::optional<std::string> read_sysfs_hardware_id(const Path& sysfs) {
    std::optional<std::string> lowest;
    const auto consider = [&](const std::optional<std::string>& id) {
        if (id && (!lowest || id < lowest)) {
            lowest = id;
        }
    };
    for (const auto& port : entries_of(sysfs / "class/net")) {
        consider(is_fixed_network_port(port) ? read_attribute(port / "address") : std::nullopt);
    }
    if (!lowest) {  // a container sees the host's drives, but not its network ports
        for (const auto& drive : entries_of(sysfs / "class/nvme")) {
            consider(read_attribute(drive / "serial"));
        }
    }
    return lowest;
}

std::vector<NumaNode> read_sysfs_numa_nodes(const Path& sysfs) {
    const auto folder = sysfs / "devices/system/node";
    const auto with_memory = read_attribute(folder / "has_memory");
    const auto allowed = allowed_cpus();
    std::vector<NumaNode> nodes;
    for (const auto& entry : entries_of(folder)) {
        const auto name = path_text(entry.filename());
        if (const auto id = name.starts_with("node") ? parse_integer<int>(name.substr(4)) : std::nullopt; id >= 0) {
            NumaNode node{*id, allowed, !with_memory || list_has(*with_memory, *id)};
            const auto cpus = read_attribute(entry / "cpulist").value_or("");
            std::erase_if(node.cpus, [&](int cpu) { return !list_has(cpus, cpu); });
            nodes.push_back(std::move(node));
        }
    }
    std::ranges::sort(nodes, {}, &NumaNode::id);
    return nodes;
}

}  // namespace slotbench::host
