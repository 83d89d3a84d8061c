#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

std::optional<std::uint64_t> parse_hex(std::string_view text) {
    return parse_integer<std::uint64_t>(text.substr(text.starts_with("0x") ? 2 : 0), 16);
}

/// `prefix` is "current" or "max". "Unknown", an empty port's width 0 and a sleeping device's all-ones are unknown.
results::LinkState read_link_files(const Path& folder, const std::string& prefix) {
    results::LinkState link{.speed_gts = read_link_speed(folder / (prefix + "_link_speed"))};
    if (const auto width = read_decimal<std::uint32_t>(folder / (prefix + "_link_width")); width > 0U && width <= 32U) {
        link.width = width;
    }
    return link;
}

/// Returns false where nothing says what the device is.
bool read_identity(const Path& folder, results::PciDevice& device) {
    // One file in place of three: "pci:v0000VVVVd0000DDDDsv........sd........bcCCscSSiII".
    const auto alias = to_lower(read_attribute(folder / "modalias").value_or(""));
    const bool has_alias = alias.size() >= 50 && alias.starts_with("pci:v");
    const auto read = [&](const char* file) { return parse_hex(read_attribute(folder / file).value_or("")); };
    const auto vendor = has_alias ? parse_hex(alias.substr(9, 4)) : read("vendor");
    const auto product = has_alias ? parse_hex(alias.substr(18, 4)) : read("device");
    const auto code = has_alias ? parse_hex(alias.substr(44, 2) + alias.substr(48, 2) + "00") : read("class");
    const auto digits = [](const std::optional<std::uint64_t>& value, unsigned shift) {
        return value && (*value >> shift) <= 0xffff ? fmt::format("{:04x}", *value >> shift) : "????";
    };
    device.id = digits(vendor, 0) + ":" + digits(product, 0);
    device.pci_class = digits(code, 8);
    std::error_code error;
    return vendor || product || code || std::filesystem::is_directory(folder, error);
}

/// Each entry of bus/pci/devices links to a folder that lies inside those of the bridges above it.
void read_ancestry(const Path& entry, results::PciDevice& device) {
    std::error_code error;
    auto target = path_text(std::filesystem::read_symlink(entry, error));
    if (target.find("/pci") == std::string::npos) {
        target = path_text(std::filesystem::canonical(entry, error));
    }
    std::ranges::replace(target, '\\', '/');
    auto parts = split(target, '/');
    parts.pop_back();
    bool below_root_bus = false;
    for (const auto part : parts) {
        below_root_bus = below_root_bus || (part.starts_with("pci") && part.find(':') != std::string_view::npos);
        if (const auto bridge = results::parse_pci_address(part); bridge && below_root_bus) {
            device.parent = results::format_pci_address(*bridge);
        }
        if (part.starts_with("VMBUS") || part.starts_with("MSFT1000") || part == "pci-0") {  // the last is Xen's
            device.on_virtual_bus = true;
        }
    }
    if (!below_root_bus) {
        device.parent = "unknown";  // a copy that has lost the nesting must not look like the root bus
    }
}

std::optional<std::uint64_t> read_largest_bar(const Path& folder) {
    constexpr std::size_t bar_count = 6;  // the ROM and the windows of virtual functions follow
    constexpr std::uint64_t memory_flag = 0x200;
    const auto text = read_attribute(folder / "resource").value_or("");
    auto lines = split(text, '\n');
    lines.resize(bar_count);
    std::optional<std::uint64_t> largest;
    for (const auto line : lines) {
        auto words = split(line, ' ');
        words.resize(3);
        const auto start = parse_hex(words[0]);
        const auto end = parse_hex(words[1]);
        if (start && end && *end > *start && (parse_hex(words[2]).value_or(0) & memory_flag) != 0) {
            largest = std::max(largest.value_or(0), *end - *start + 1);
        }
    }
    return largest;
}

/// Unknown without connectors: NVIDIA's driver can drive a display and list none.
std::optional<bool> read_display_state(const Path& folder) {
    std::optional<bool> connected;
    for (const auto& card : entries_of(folder / "drm")) {
        for (const auto& connector : entries_of(card)) {
            const auto status = path_text(connector.filename()).starts_with("card")
                                    ? read_attribute(connector / "status")
                                    : std::nullopt;
            if (status) {
                connected = connected == true || status == "connected";
            }
        }
    }
    const bool has_no_outputs = read_attribute(folder / "class").value_or("").starts_with("0x0302");
    return !connected && has_no_outputs ? std::optional(false) : connected;
}

std::optional<std::uint64_t> read_error_total(const Path& file) {
    const auto text = read_attribute(file).value_or("");
    for (const auto line : split(text, '\n')) {
        if (line.starts_with("TOTAL_ERR_")) {
            return parse_integer<std::uint64_t>(split(trim(line), ' ').back());
        }
    }
    return std::nullopt;
}

/// The files of /dev through which a program reaches this GPU. None where the driver does not say.
std::vector<Path> device_files_of(const Path& folder, const Path& proc) {
    const auto information = proc / "driver/nvidia/gpus" / folder.filename() / "information";
    if (const auto minor = parse_integer<int>(read_keyed_value(information, "Device Minor", ':').value_or(""))) {
        return {fmt::format("nvidia{}", *minor)};
    }
    std::vector<Path> files;
    for (const auto& node : entries_of(folder / "drm")) {
        if (path_text(node.filename()).starts_with("renderD")) {
            files.push_back("dri" / node.filename());
        }
    }
    return files;
}

class SysfsPciBus final : public PciBus {
public:
    explicit SysfsPciBus(const std::optional<Path>& stand_in)
        : stand_in_(stand_in), root_(stand_in.value_or("/sys")), slots_(root_) {}

    [[nodiscard]] results::PciTree list() const override {
        results::PciTree tree{.under_hypervisor = !stand_in_ && cpuid_shows_hypervisor(),
                              .virtual_firmware = is_virtual_firmware(read_sysfs_firmware(root_)),
                              .tunnel_gbit_per_s = read_sysfs_tunnel_gbit_per_s(root_)};
        for (const auto& entry : entries_of(root_ / "bus/pci/devices")) {
            results::PciDevice device{.address = path_text(entry.filename())};
            if (results::parse_pci_address(device.address) && read_identity(entry, device)) {
                read_ancestry(entry, device);
                tree.devices.push_back(std::move(device));
            }
        }
        return tree;
    }

    void read_links(results::PciDevice& device) const override {
        device.link = current_link(device.address);
        device.max_link = read_link_files(folder_of(device.address), "max");
        if (read_attribute(folder_of(device.address) / "removable") == "removable") {
            device.removable = true;
        }
        read_sysfs_settings(folder_of(device.address), device);
        slots_.describe(folder_of(device.address), device);
    }

    [[nodiscard]] results::LinkState current_link(const std::string& address) const override {
        return read_link_files(folder_of(address), "current");
    }

    [[nodiscard]] PciFacts facts(const std::string& address) const override {
        const auto folder = folder_of(address);
        std::error_code error;
        PciFacts facts{.bar_bytes = read_largest_bar(folder),
                       .iommu = read_iommu_mode(folder),
                       .drives_display = read_display_state(folder),
                       .vram_used_bytes = read_decimal<std::uint64_t>(folder / "mem_info_vram_used"),
                       .withheld = is_withheld(folder),
                       // A port lists its services as ADDRESS:pcieNNN, and a root port's 002 is error reporting.
                       .reports_errors = std::filesystem::exists(folder / path_from(address + ":pcie002"), error)};
        if (const auto driver = std::filesystem::read_symlink(folder / "driver", error); !error) {
            facts.driver = path_text(driver.filename());
        }
        if (const auto node = read_decimal<std::int32_t>(folder / "numa_node"); node >= 0) {
            facts.numa_node = node;
        }
        return facts;
    }

    [[nodiscard]] std::optional<PcieErrors> errors(const std::string& address) const override {
        const auto folder = folder_of(address);
        const auto corrected = read_error_total(folder / "aer_dev_correctable");
        const auto nonfatal = read_error_total(folder / "aer_dev_nonfatal");
        const auto fatal = read_error_total(folder / "aer_dev_fatal");
        if (!corrected && !nonfatal && !fatal) {
            return std::nullopt;
        }
        return PcieErrors{corrected.value_or(0), nonfatal.value_or(0) + fatal.value_or(0)};
    }

    [[nodiscard]] bool is_asleep(const std::string& address) const override {
        return read_attribute(folder_of(address) / "power_state") == "D3cold";
    }

    [[nodiscard]] std::unique_ptr<GpuMonitor> monitor(const std::string& address) const override {
        return open_gpu_monitor(address, stand_in_);
    }

    [[nodiscard]] std::optional<double> uptime_s() const override {
        const auto text = read_attribute(proc_folder(stand_in_) / "uptime").value_or("");
        const auto seconds = parse_number<double>(split(text, ' ').front());
        return seconds > 0 && seconds < 1e10 ? seconds : std::nullopt;
    }

private:
    [[nodiscard]] bool is_withheld(const Path& folder) const {
        // NVIDIA's container runtime lists here only the GPUs that the container was given.
        const auto listed = proc_folder(stand_in_) / "driver/nvidia/gpus";
        if (std::error_code error; std::filesystem::read_symlink(folder / "driver", error).filename() == "nvidia" &&
                                   std::filesystem::exists(listed, error) &&
                                   !std::filesystem::exists(listed / folder.filename(), error)) {
            return true;
        }
        const auto files = device_files_of(folder, proc_folder(stand_in_));
        const auto is_open_to_us = [&](const Path& file) {
            return may_open_device(stand_in_.value_or("/") / "dev" / file);
        };
        return !files.empty() && std::ranges::none_of(files, is_open_to_us);
    }

    [[nodiscard]] Path folder_of(const std::string& address) const {
        return root_ / "bus/pci/devices" / path_from(address);
    }

    [[nodiscard]] std::optional<std::string> read_iommu_mode(const Path& folder) const {
        if (const auto type = read_attribute(folder / "iommu_group/type")) {
            return *type == "identity"        ? "passthrough"
                   : type->starts_with("DMA") ? "translated (" + *type + ")"
                                              : *type;
        }
        std::error_code error;
        if (std::filesystem::exists(folder / "iommu_group", error)) {
            return "on";
        }
        const bool none = std::filesystem::is_empty(root_ / "class/iommu", error) && !error;
        return none ? std::optional<std::string>("off") : std::nullopt;
    }

    std::optional<Path> stand_in_;
    Path root_;
    SysfsSlots slots_;
};

}  // namespace

std::unique_ptr<PciBus> sysfs_pci_bus(const std::optional<Path>& stand_in) {
    return std::make_unique<SysfsPciBus>(stand_in);
}

}  // namespace slotbench::host
