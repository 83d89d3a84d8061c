#include "sysfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace slotbench::simulator {
namespace {

namespace fs = std::filesystem;

/// Each device lies inside the bridge above it. A root bus, or a new domain as behind Intel's VMD, adds a folder.
fs::path nested_folder(const Machine& machine, std::size_t index) {
    fs::path folder = "devices";
    std::string domain;
    auto way = machine.way_up(index);
    std::ranges::reverse(way);
    for (const auto at : way) {
        const auto& address = machine.devices[at].address;
        if (const auto own = address.substr(0, address.find(':')); own != domain) {
            folder /= "pci" + address.substr(0, address.rfind(':'));
            domain = own;
        }
        folder /= address;
    }
    return folder;
}

void write_link(const fs::path& folder, const std::string& prefix, const results::LinkState& link) {
    if (link.speed_gts) {
        write_line(folder / (prefix + "_link_speed"), fmt::format("{:.1f} GT/s PCIe", *link.speed_gts));
    }
    if (link.width) {
        write_line(folder / (prefix + "_link_width"), std::to_string(*link.width));
    }
}

void write_corrected_errors(const fs::path& folder, double count) {
    write_line(folder / "aer_dev_correctable", fmt::format("RxErr 0\nBadTLP {0:.0f}\nTOTAL_ERR_COR {0:.0f}", count));
}

void write_gpu(const fs::path& root, const fs::path& folder, const DeviceModel& device) {
    const bool is_amd = device.id.starts_with("1002");
    const auto driver = root / "bus/pci/drivers" /
                        (is_amd                          ? "amdgpu"
                         : device.id.starts_with("8086") ? "xe"
                                                         : "nvidia");
    fs::create_directories(driver);
    fs::create_directory_symlink(driver.lexically_relative(folder), folder / "driver");
    constexpr std::uint64_t bar_start = std::uint64_t{1} << 40U;
    write_line(folder / "resource", fmt::format("{:#018x} {:#018x} 0x000000000014220c", bar_start,
                                                bar_start + static_cast<std::uint64_t>(device.gpu->vram_bytes) - 1));
    if (is_amd) {
        write_line(folder / "gpu_busy_percent", device.gpu->state == "busy" ? "99" : "0");
        write_line(folder / "mem_info_vram_used", fmt::format("{:.0f}", device.gpu->vram_held_bytes));
    }
}

void write_extra_files(const fs::path& folder, const ExtraFiles& files) {
    for (const auto& [name, text] : files) {
        write_line(folder / name, text);
    }
}

}  // namespace

void lay_out_sysfs(const Machine& machine, const fs::path& root) {
    const auto listing = root / "bus/pci/devices";
    fs::create_directories(listing);
    for (std::size_t index = 0; index < machine.devices.size(); ++index) {
        const auto& device = machine.devices[index];
        const auto folder = root / nested_folder(machine, index);
        write_line(folder / "vendor", "0x" + device.id.substr(0, 4));
        write_line(folder / "device", "0x" + device.id.substr(5));
        write_line(folder / "class", "0x" + device.pci_class + "00");
        write_line(folder / "numa_node", fmt::format("{:.0f}", device.numa_node));
        write_link(folder, "current", device.link);
        write_link(folder, "max", device.max_link);
        write_corrected_errors(folder, device.corrected_errors);
        write_line(folder / "aer_dev_nonfatal",
                   fmt::format("CmpltTO {0:.0f}\nTOTAL_ERR_NONFATAL {0:.0f}", device.uncorrected_errors));
        write_line(folder / "aer_dev_fatal", "TOTAL_ERR_FATAL 0");
        if (device.pci_class == "0604" && machine.way_up(index).size() == 1) {
            fs::create_directories(folder / (device.address + ":pcie002"));  // the kernel's error service
        }
        if (device.gpu) {
            write_gpu(root, folder, device);
        }
        write_extra_files(folder, device.sysfs);
        fs::create_directory_symlink(folder.lexically_relative(listing), listing / device.address);
    }
    write_line(root / "class/dmi/id/board_name", machine.board);
    write_line(root / "proc/uptime", "86400.00 86400.00");
    write_extra_files(root, machine.sysfs);
}

void count_corrected_errors(const fs::path& root, const std::string& address, std::uint64_t more) {
    const auto folder = root / "bus/pci/devices" / address;
    const auto text = read_text(folder / "aer_dev_correctable");
    write_corrected_errors(folder, std::stod(text.substr(text.rfind(' '))) + static_cast<double>(more));
}

std::string read_text(const fs::path& file) {
    std::ifstream stream(file);
    if (!stream || fs::is_directory(file)) {
        throw std::runtime_error(fmt::format("it cannot be read: {}", std::strerror(stream ? EISDIR : errno)));
    }
    return {std::istreambuf_iterator<char>(stream), {}};
}

void write_line(const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file) << text << '\n' << std::flush)) {
        throw std::runtime_error(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
    }
}

}  // namespace slotbench::simulator
