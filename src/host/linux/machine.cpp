#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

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
        platform.cpu = cpu_name_in("/proc/cpuinfo");
    }
    platform.os = read_keyed_value("/etc/os-release", "PRETTY_NAME", '=').value_or("Linux");
    if (utsname system{}; ::uname(&system) == 0) {
        platform.kernel = system.release;
    }
    platform.aspm_policy = read_sysfs_aspm_policy(std::nullopt);
    return facts;
}

std::unique_ptr<PciBus> native_pci_bus() {
    return sysfs_pci_bus(std::nullopt);
}

std::optional<std::string> host_name() {
    utsname system{};
    return ::uname(&system) == 0 ? std::optional(printable(system.nodename)) : std::nullopt;
}

const char* nvml_library_name() {
    return "libnvidia-ml.so.1";
}

std::uint32_t own_process_id() {
    return static_cast<std::uint32_t>(::getpid());
}

bool has_own_process_ids() {
    std::error_code error;
    const auto space = std::filesystem::read_symlink("/proc/self/ns/pid", error);
    return !error && space != "pid:[4026531836]";  // the kernel fixes the first namespace's number
}

bool may_open_device(const Path& node) {
    // This also asks the cgroup's device filter, and unlike opening does not start a GPU that sleeps.
    return ::faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, 0) == 0;
}

std::optional<std::string> pci_address_of_luid(const std::array<std::uint8_t, 8>& /*luid*/) {
    return std::nullopt;
}

}  // namespace slotbench::host
