#pragma once

#include <windows.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/host/machine_primitives.hpp"

// What the files of src/host/windows share. No other file includes it.

namespace slotbench::host {

std::string to_utf8(std::wstring_view text);
std::wstring to_utf16(std::string_view text);

/// A function of a loaded system library, or null where this Windows lacks it.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) {
    const auto module = ::GetModuleHandleW(library);
    // void() is the one function type that compilers let stand for any other.
    auto* found = reinterpret_cast<void (*)()>(module != nullptr ? ::GetProcAddress(module, name) : nullptr);
    return reinterpret_cast<Function*>(found);
}

/// Nothing on real Windows.
std::optional<std::string> wine_version();

/// Returns false, with the cause in GetLastError, unless every byte was written.
bool write_to_handle(HANDLE handle, std::string_view bytes);

Firmware read_registry_firmware();

/// Windows keeps the PCI domain above the low eight bits of the bus number.
std::string windows_pci_address(std::uint32_t bus_number, std::uint32_t device, std::uint32_t function);

/// Whether the desktop reaches a display through the adapter at this PCI address.
std::optional<bool> adapter_drives_display(const std::string& address);

/// Windows numbers CPUs within groups of 64; the program's numbers are 64 * group + number.
inline constexpr int cpus_per_group = 64;
std::vector<int> cpus_of(const GROUP_AFFINITY& affinity);
/// Those of the CPUs that share a group with the first.
GROUP_AFFINITY affinity_of(const std::vector<int>& cpus);

}  // namespace slotbench::host
