#include <fmt/format.h>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine.hpp"
#include "slotbench/host/machine_primitives.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/host/windows_calls.hpp"

// clang-format off
#include <powrprof.h>
// clang-format on

namespace slotbench::host {
namespace {

std::optional<std::string> registry_text(const wchar_t* key, const wchar_t* name) {
    std::array<wchar_t, 256> text{};
    DWORD size = sizeof text;
    if (::RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &size) != ERROR_SUCCESS) {
        return std::nullopt;
    }
    return to_utf8(text.data());
}

void read_windows_version(results::Platform& platform) {
    const auto* key = L"SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion";
    auto name = registry_text(key, L"ProductName").value_or("Windows");
    const auto build = registry_text(key, L"CurrentBuildNumber");
    if (name.starts_with("Windows 10") && parse_integer<int>(build.value_or("")) >= 22000) {
        name[9] = '1';  // Windows 11 left the old name in the registry
    }
    if (const auto release = registry_text(key, L"DisplayVersion")) {
        name += " " + *release;
    }
    const auto wine = wine_version();
    platform.os = wine ? fmt::format("Wine {} as {}", *wine, name) : name;
    DWORD revision = 0;
    DWORD size = sizeof revision;
    const bool revised =
        ::RegGetValueW(HKEY_LOCAL_MACHINE, key, L"UBR", RRF_RT_REG_DWORD, nullptr, &revision, &size) == ERROR_SUCCESS;
    platform.kernel = build && revised ? fmt::format("{}.{}", *build, revision) : build;
}

std::optional<std::string> power_plan_name(const GUID& plan) {
    std::array<wchar_t, 256> wide{};
    DWORD size = sizeof wide - sizeof(wchar_t);
    if (::PowerReadFriendlyName(nullptr, &plan, nullptr, nullptr, reinterpret_cast<UCHAR*>(wide.data()), &size) !=
        ERROR_SUCCESS) {
        return std::nullopt;
    }
    auto name = to_utf8(wide.data());
    for (const char* variable : {"USERNAME", "COMPUTERNAME"}) {  // people name their own plans, and publish results
        if (const auto word = environment_variable(variable);
            word && to_lower(name).find(to_lower(*word)) != std::string::npos) {
            return "custom";
        }
    }
    return name;
}

/// "Link State Power Management", for the mains or the battery as is the case.
std::optional<std::string> link_power_setting(const GUID& plan) {
    constexpr GUID pci_express{0x501a4d13, 0x42af, 0x4429, {0x9f, 0xd1, 0xa8, 0x21, 0x8c, 0x26, 0x8e, 0x20}};
    constexpr GUID aspm_policy{0xee12f906, 0xd277, 0x404b, {0xb6, 0xda, 0xe5, 0xfa, 0x1a, 0x57, 0x6d, 0xf5}};
    constexpr std::array settings{"off", "moderate power savings", "maximum power savings"};
    SYSTEM_POWER_STATUS power{};
    const bool on_battery = ::GetSystemPowerStatus(&power) != 0 && power.ACLineStatus == 0;
    DWORD index = 0;
    const auto status = on_battery ? ::PowerReadDCValueIndex(nullptr, &plan, &pci_express, &aspm_policy, &index)
                                   : ::PowerReadACValueIndex(nullptr, &plan, &pci_express, &aspm_policy, &index);
    return status == ERROR_SUCCESS && index < settings.size() ? std::optional<std::string>(settings[index])
                                                              : std::nullopt;
}

}  // namespace

std::optional<std::string> wine_version() {
    auto* version = system_function<const char*()>(L"ntdll.dll", "wine_get_version");
    return version != nullptr ? std::optional<std::string>(version()) : std::nullopt;
}

std::optional<std::string> host_name() {
    return environment_variable("COMPUTERNAME");
}

const char* nvml_library_name() {
    return "nvml.dll";
}

std::uint32_t own_process_id() {
    return ::GetCurrentProcessId();
}

bool has_own_process_ids() {
    return false;
}

bool may_open_device(const Path& node) {
    std::error_code error;
    return std::filesystem::exists(node, error);
}

Firmware read_registry_firmware() {
    const auto read = [](const wchar_t* name) { return registry_text(L"HARDWARE\\DESCRIPTION\\System\\BIOS", name); };
    return {read(L"SystemManufacturer"), read(L"SystemProductName"), read(L"BaseBoardManufacturer"),
            read(L"BaseBoardProduct"),   read(L"BIOSVersion"),       read(L"BIOSReleaseDate")};
}

MachineFacts native_machine_facts() {
    MachineFacts facts{.firmware = read_registry_firmware(),
                       .installation_id = registry_text(L"SOFTWARE\\Microsoft\\Cryptography", L"MachineGuid"),
                       .hardware_id = registry_text(L"SYSTEM\\HardwareConfig", L"LastConfig")};  // the firmware's UUID
    facts.platform.cpu = cpuid_name();
    read_windows_version(facts.platform);
    if (GUID* plan = nullptr; ::PowerGetActiveScheme(nullptr, &plan) == ERROR_SUCCESS) {
        facts.platform.power_plan = power_plan_name(*plan);
        facts.platform.aspm_policy = link_power_setting(*plan);
        ::LocalFree(plan);
    }
    return facts;
}

}  // namespace slotbench::host
