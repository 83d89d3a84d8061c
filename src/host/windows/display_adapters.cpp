#include <algorithm>
#include <bit>

#include "slotbench/host/pci.hpp"
#include "slotbench/host/windows_calls.hpp"

// The graphics kernel's calls in gdi32. mingw-w64 has no d3dkmthk.h, so their arguments are laid out here.

namespace slotbench::host {
namespace {

struct OpenByLuid {
    LUID luid;
    UINT adapter;
};

struct OpenByDisplayName {
    std::array<wchar_t, 32> name;
    UINT adapter;
    LUID luid;
    UINT source;
};

struct AdapterQuery {
    UINT adapter;
    UINT type;
    void* answer;
    UINT answer_bytes;
};

bool call_graphics_kernel(const char* name, void* arguments) {
    static const bool loaded = ::LoadLibraryExW(L"gdi32.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32) != nullptr;
    auto* call = loaded ? system_function<LONG WINAPI(void*)>(L"gdi32.dll", name) : nullptr;
    return call != nullptr && call(arguments) == 0;
}

/// Closes the adapter. Windows gives no domain, and all ones for an adapter that is not on PCI.
std::optional<std::string> take_adapter_address(UINT adapter) {
    constexpr UINT adapter_address = 6;  // KMTQAITYPE_ADAPTERADDRESS
    std::array<UINT, 3> place{};
    AdapterQuery query{adapter, adapter_address, place.data(), sizeof place};
    // Wine exports the call, but ends the process that makes it.
    const bool answered = !wine_version() && call_graphics_kernel("D3DKMTQueryAdapterInfo", &query);
    call_graphics_kernel("D3DKMTCloseAdapter", &adapter);
    if (!answered || place[1] > 0x1f || place[2] > 7) {
        return std::nullopt;
    }
    return windows_pci_address(place[0], place[1], place[2]);
}

}  // namespace

std::optional<std::string> pci_address_of_luid(const std::array<std::uint8_t, 8>& luid) {
    OpenByLuid open{std::bit_cast<LUID>(luid)};
    return call_graphics_kernel("D3DKMTOpenAdapterFromLuid", &open) ? take_adapter_address(open.adapter) : std::nullopt;
}

std::optional<bool> adapter_drives_display(const std::string& address) {
    std::optional<bool> drives;
    DISPLAY_DEVICEW display{.cb = sizeof display};
    for (DWORD index = 0; drives != true && ::EnumDisplayDevicesW(nullptr, index, &display, 0) != 0; ++index) {
        OpenByDisplayName open{};
        std::ranges::copy(display.DeviceName, open.name.begin());
        if ((display.StateFlags & DISPLAY_DEVICE_ATTACHED_TO_DESKTOP) != 0 &&
            call_graphics_kernel("D3DKMTOpenAdapterFromGdiDisplayName", &open)) {
            const auto found = take_adapter_address(open.adapter);
            drives = found ? std::optional(found == address) : drives;
        }
    }
    return drives;
}

}  // namespace slotbench::host
