#include <sys/utsname.h>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

/// The value on the first line of the file that reads KEY, the separator, VALUE.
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

std::optional<std::string> read_installation_id() {
    for (const char* file : {"/etc/machine-id", "/var/lib/dbus/machine-id"}) {
        if (auto id = read_attribute(file); id && id->size() == 32) {  // an image may hold "uninitialized"
            return id;
        }
    }
    return std::nullopt;
}

}  // namespace

MachineFacts native_machine_facts() {
    MachineFacts facts{.firmware = read_sysfs_firmware("/sys"),
                       .installation_id = read_installation_id(),
                       .hardware_id = read_sysfs_hardware_id("/sys")};
    auto& platform = facts.platform;
    platform.cpu = cpuid_name();
    if (!platform.cpu) {  // the file is slow to read on a machine with many cores
        platform.cpu = read_keyed_value("/proc/cpuinfo", "model name", ':');
    }
    platform.os = read_keyed_value("/etc/os-release", "PRETTY_NAME", '=').value_or("Linux");
    if (utsname system{}; ::uname(&system) == 0) {
        platform.kernel = system.release;
    }
    platform.aspm_policy = read_sysfs_aspm_policy("/sys");
    return facts;
}

std::unique_ptr<PciBus> native_pci_bus() {
    return sysfs_pci_bus("/sys", cpuid_shows_hypervisor());
}

std::optional<std::string> pci_address_of_luid(const std::array<std::uint8_t, 8>& /*luid*/) {
    return std::nullopt;
}

}  // namespace slotbench::host
