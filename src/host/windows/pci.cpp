#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"
#include "slotbench/host/windows_calls.hpp"

// clang-format off
#include <cfgmgr32.h>
#include <setupapi.h>
// clang-format on

#include <algorithm>
#include <map>

namespace slotbench::host {
namespace {

// The keys of devpkey.h and pciprop.h. Those headers only declare them, and mingw-w64's libraries lack some.
constexpr GUID device_keys{0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}};
constexpr GUID relation_keys{0x4340a6c5, 0x93fa, 0x4706, {0x97, 0x2c, 0x7b, 0x64, 0x80, 0x08, 0xa5, 0xa7}};
constexpr GUID numa_keys{0x540b947e, 0x8b40, 0x45bc, {0xa8, 0xa2, 0x6a, 0x0b, 0x89, 0x4c, 0xbd, 0xa2}};
constexpr GUID pci_keys{0x3ab22e31, 0x8264, 0x4b4e, {0x9a, 0xf5, 0xa8, 0xd2, 0xd8, 0xe3, 0x3e, 0x62}};
constexpr DEVPROPKEY description_key{device_keys, 2};
constexpr DEVPROPKEY hardware_ids_key{device_keys, 3};
constexpr DEVPROPKEY service_key{device_keys, 6};
constexpr DEVPROPKEY bus_number_key{device_keys, 23};
constexpr DEVPROPKEY address_key{device_keys, 30};
constexpr DEVPROPKEY parent_key{relation_keys, 8};
constexpr DEVPROPKEY numa_node_key{numa_keys, 3};
constexpr DEVPROPKEY payload_key{pci_keys, 6};
constexpr DEVPROPKEY payload_limit_key{pci_keys, 7};
constexpr DEVPROPKEY read_request_key{pci_keys, 8};
constexpr DEVPROPKEY link_speed_key{pci_keys, 9};
constexpr DEVPROPKEY link_width_key{pci_keys, 10};
constexpr DEVPROPKEY max_link_speed_key{pci_keys, 11};
constexpr DEVPROPKEY max_link_width_key{pci_keys, 12};

std::optional<std::uint32_t> number_property(DEVINST node, const DEVPROPKEY& key) {
    std::uint32_t value = 0;
    DEVPROPTYPE type = 0;
    ULONG size = sizeof value;
    const auto status = ::CM_Get_DevNode_PropertyW(node, &key, &type, reinterpret_cast<BYTE*>(&value), &size, 0);
    return status == CR_SUCCESS && size == sizeof value ? std::optional(value) : std::nullopt;
}

/// The strings of a list stay apart by their nulls. Empty where the property is missing.
std::string text_property(DEVINST node, const DEVPROPKEY& key) {
    std::wstring text(2048, L'\0');
    DEVPROPTYPE type = 0;
    auto size = static_cast<ULONG>(text.size() * sizeof(wchar_t));
    if (::CM_Get_DevNode_PropertyW(node, &key, &type, reinterpret_cast<BYTE*>(text.data()), &size, 0) != CR_SUCCESS) {
        return {};
    }
    text.resize(text.find_last_not_of(L'\0') + 1);
    return to_utf8(text);
}

/// The four digits after a tag in IDs such as "pci\ven_10de&dev_2684&cc_030000".
std::string digits_after(const std::string& ids, std::string_view tag) {
    const auto at = ids.find(tag);
    const auto digits = at == std::string::npos ? "" : ids.substr(at + tag.size(), 4);
    return digits.size() == 4 && parse_integer<std::uint16_t>(digits, 16) ? digits : "????";
}

results::LinkState link_properties(DEVINST node, const DEVPROPKEY& speed_key, const DEVPROPKEY& width_key) {
    results::LinkState link{.speed_gts = results::speed_of_generation(number_property(node, speed_key).value_or(0))};
    if (const auto width = number_property(node, width_key); width > 0U && width <= 32U) {
        link.width = width;
    }
    return link;
}

std::optional<std::uint64_t> largest_memory_window(DEVINST node) {
    constexpr RESOURCEID large_memory = 7;  // ResType_MemLarge, whose description starts like ResType_Mem's
    LOG_CONF configuration = 0;
    // Wine exports the call, but ends the process that makes it.
    if (wine_version() || ::CM_Get_First_Log_Conf(&configuration, node, ALLOC_LOG_CONF) != CR_SUCCESS) {
        return std::nullopt;
    }
    std::optional<std::uint64_t> largest;
    std::vector<RES_DES> resources{configuration};
    RESOURCEID type = 0;
    for (RES_DES next = 0; ::CM_Get_Next_Res_Des(&next, resources.back(), ResType_All, &type, 0) == CR_SUCCESS;) {
        resources.push_back(next);
        std::array<MEM_DES, 8> data{};  // room for the ranges that follow the description
        if ((type == ResType_Mem || type == large_memory) &&
            ::CM_Get_Res_Des_Data(next, data.data(), sizeof data, 0) == CR_SUCCESS &&
            data[0].MD_Alloc_End > data[0].MD_Alloc_Base) {
            largest = std::max<std::uint64_t>(largest.value_or(0), data[0].MD_Alloc_End - data[0].MD_Alloc_Base + 1);
        }
    }
    std::for_each(resources.begin() + 1, resources.end(), ::CM_Free_Res_Des_Handle);
    ::CM_Free_Log_Conf_Handle(configuration);
    return largest;
}

std::string read_smbios_table() {
    constexpr DWORD provider = 0x52534d42;  // "RSMB"
    constexpr std::size_t header_bytes = 8;
    std::string table(::GetSystemFirmwareTable(provider, 0, nullptr, 0), '\0');
    ::GetSystemFirmwareTable(provider, 0, table.data(), static_cast<DWORD>(table.size()));
    return table.erase(0, header_bytes);
}

class WindowsPciBus final : public PciBus {
public:
    WindowsPciBus() : set_(::SetupDiGetClassDevsW(nullptr, L"PCI", nullptr, DIGCF_ALLCLASSES | DIGCF_PRESENT)) {
        SP_DEVINFO_DATA entry{.cbSize = sizeof entry};
        for (DWORD index = 0; ::SetupDiEnumDeviceInfo(set_, index, &entry) != 0; ++index) {
            const auto bus = number_property(entry.DevInst, bus_number_key);
            const auto place = number_property(entry.DevInst, address_key);
            std::array<wchar_t, MAX_DEVICE_ID_LEN + 1> instance{};
            if (bus && place &&
                ::CM_Get_Device_IDW(entry.DevInst, instance.data(), MAX_DEVICE_ID_LEN, 0) == CR_SUCCESS) {
                const auto address = windows_pci_address(*bus, *place >> 16U, *place & 0xffffU);
                nodes_[address] = entry.DevInst;
                addresses_[to_lower(to_utf8(instance.data()))] = address;
            }
        }
    }
    ~WindowsPciBus() override { ::SetupDiDestroyDeviceInfoList(set_); }
    WindowsPciBus(const WindowsPciBus&) = delete;
    WindowsPciBus& operator=(const WindowsPciBus&) = delete;

    [[nodiscard]] results::PciTree list() const override {
        results::PciTree tree{.under_hypervisor = cpuid_shows_hypervisor(),
                              .virtual_firmware = is_virtual_firmware(read_registry_firmware())};
        for (const auto& [address, node] : nodes_) {
            const auto ids = to_lower(text_property(node, hardware_ids_key));
            results::PciDevice device{address, digits_after(ids, "ven_") + ":" + digits_after(ids, "dev_"),
                                      digits_after(ids, "cc_")};
            const auto parent = to_lower(text_property(node, parent_key));
            if (const auto bridge = addresses_.find(parent); bridge != addresses_.end()) {
                device.parent = bridge->second;
            } else if (parent.starts_with("vmbus\\")) {
                device.on_virtual_bus = true;
            } else if (!parent.starts_with("acpi\\")) {  // firmware lists the root buses
                device.parent = "unknown";
            }
            if (auto name = text_property(node, description_key); !name.empty()) {
                device.name = std::move(name);
            }
            tree.devices.push_back(std::move(device));
        }
        return tree;
    }

    void read_links(results::PciDevice& device) const override {
        device.link = current_link(device.address);
        const auto node = node_at(device.address);
        device.max_link = link_properties(node, max_link_speed_key, max_link_width_key);
        device.max_payload_bytes = packet_bytes_of(number_property(node, payload_key));
        device.payload_limit_bytes = packet_bytes_of(number_property(node, payload_limit_key));
        device.max_read_request_bytes = packet_bytes_of(number_property(node, read_request_key));
        if (const auto named = slot_names_.find(device.address); named != slot_names_.end()) {
            device.slot_name = named->second;
        }
    }

    [[nodiscard]] results::LinkState current_link(const std::string& address) const override {
        return link_properties(node_at(address), link_speed_key, link_width_key);
    }

    [[nodiscard]] PciFacts facts(const std::string& address) const override {
        const auto node = node_at(address);
        PciFacts facts{.bar_bytes = largest_memory_window(node), .drives_display = adapter_drives_display(address)};
        if (const auto service = text_property(node, service_key); !service.empty() && service != "BasicDisplay") {
            facts.driver = service;
        }
        if (const auto numa_node = number_property(node, numa_node_key); numa_node && *numa_node < 0xffff) {
            facts.numa_node = static_cast<std::int32_t>(*numa_node);
        }
        return facts;
    }

    /// Windows sends them to its event log, and keeps no counters.
    [[nodiscard]] std::optional<PcieErrors> errors(const std::string& /*address*/) const override {
        return std::nullopt;
    }

    [[nodiscard]] bool is_asleep(const std::string& /*address*/) const override { return false; }

    [[nodiscard]] std::unique_ptr<GpuMonitor> monitor(const std::string& address) const override {
        return open_gpu_monitor(address, std::nullopt);
    }

    [[nodiscard]] std::optional<double> uptime_s() const override {
        return static_cast<double>(::GetTickCount64()) / 1000;
    }

private:
    /// For an address that is not listed, a node that has no properties.
    [[nodiscard]] DEVINST node_at(const std::string& address) const {
        const auto found = nodes_.find(address);
        return found == nodes_.end() ? ~DEVINST{0} : found->second;
    }

    HDEVINFO set_;
    std::map<std::string, std::string> slot_names_ = smbios_slot_names(read_smbios_table());
    std::map<std::string, DEVINST> nodes_;          ///< by PCI address
    std::map<std::string, std::string> addresses_;  ///< by instance ID, in lower case
};

}  // namespace

std::string windows_pci_address(std::uint32_t bus_number, std::uint32_t device, std::uint32_t function) {
    return results::format_pci_address({bus_number >> 8U, bus_number & 0xffU, device, function});
}

std::unique_ptr<PciBus> native_pci_bus() {
    return std::make_unique<WindowsPciBus>();
}

}  // namespace slotbench::host
