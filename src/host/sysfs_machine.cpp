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

std::optional<std::string> read_sysfs_aspm_policy(const std::optional<Path>& stand_in) {
    // The policy's file still reads "default" when the kernel was told to leave every link as the firmware set it.
    const auto command_line = read_attribute(proc_folder(stand_in) / "cmdline").value_or("");
    if (std::ranges::count(split(command_line, ' '), "pcie_aspm=off") > 0) {
        return "left to the firmware";
    }
    const auto choices = read_attribute(stand_in.value_or("/sys") / "module/pcie_aspm/parameters/policy").value_or("");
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

std::optional<std::string> read_keyed_value(const Path& file, std::string_view key, char separator) {
    const auto text = read_attribute(file).value_or("");
    for (const auto line : split(text, '\n')) {
        if (const auto at = line.find(separator); at != std::string_view::npos && trim(line.substr(0, at)) == key) {
            std::string value(trim(line.substr(at + 1)));
            std::erase(value, '"');
            return value;
        }
    }
    return std::nullopt;
}

std::optional<std::string> cpu_name_in(const Path& cpuinfo) {
    const auto value = [&](const char* key) { return read_keyed_value(cpuinfo, key, ':'); };
    if (auto name = value("model name")) {
        return name;
    }
    // 64-bit Arm gives numbers alone.
    const auto maker = value("CPU implementer");
    const auto part = value("CPU part");
    return maker && part ? std::optional("Arm implementer " + *maker + " part " + *part) : std::nullopt;
}

std::optional<std::uint64_t> cgroup_memory_left(const std::optional<Path>& stand_in) {
    std::optional<std::uint64_t> least;
    const auto groups = read_attribute(proc_folder(stand_in) / "self/cgroup").value_or("");
    for (const auto line : split(groups, '\n')) {
        // "0::/PATH" in version 2, and "N:memory:/PATH" in version 1. Every group above PATH limits it too.
        const bool unified = line.starts_with("0::/");
        if (!unified && line.find(":memory:/") == std::string_view::npos) {
            continue;
        }
        auto folder = stand_in.value_or("/sys") / (unified ? "fs/cgroup" : "fs/cgroup/memory");
        for (const auto part : split(line.substr(line.find('/')), '/')) {
            folder /= part;
            if (const auto limit =
                    read_decimal<std::uint64_t>(folder / (unified ? "memory.max" : "memory.limit_in_bytes"))) {
                const auto held = read_keyed_value(folder / "memory.stat", unified ? "anon" : "total_rss", ' ');
                const auto used = std::min(*limit, parse_integer<std::uint64_t>(held.value_or("")).value_or(0));
                least = std::min(least.value_or(*limit), *limit - used);
            }
        }
    }
    return least;
}

}  // namespace slotbench::host
