#pragma once

#include <string>

#include "support/temporary_folder.hpp"

namespace slotbench::testing {

/// A folder laid out like Linux's /sys. It needs symbolic links, so only tests in linux/ folders use it.
class StandInSysfs : public TemporaryFolder {
public:
    /// Adds a PCI function on the root bus, or below one that is already there.
    void add(const std::string& address, const std::string& id, const std::string& pci_class,
             const std::string& parent = "") const {
        const auto listed = path() / "bus/pci/devices";
        const auto above = parent.empty() ? "../../../devices/pci0000:00" : read_symlink(listed / parent);
        create_directories(listed);
        create_directories(listed / above / address);
        create_directory_symlink(above / address, listed / address);
        set(address, "vendor", "0x" + id.substr(0, 4));
        set(address, "device", "0x" + id.substr(5));
        set(address, "class", "0x" + pci_class + "00");
    }

    void set(const std::string& address, const std::string& file, const std::string& text) const {
        write("bus/pci/devices/" + address + "/" + file, text + "\n");
    }

    /// `which` is "current" or "max".
    void set_link(const std::string& address, const std::string& which, double speed_gts, int width) const {
        set(address, which + "_link_speed", std::to_string(speed_gts) + " GT/s PCIe");
        set(address, which + "_link_width", std::to_string(width));
    }

    void set_driver(const std::string& address, const std::string& driver) const {
        const auto link = path() / "bus/pci/devices" / address / "driver";
        remove(link);
        create_symlink("../../bus/pci/drivers/" + driver, link);
    }
};

}  // namespace slotbench::testing
