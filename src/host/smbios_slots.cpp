// The layout is that of DMTF's SMBIOS Reference Specification, "System Slots (Type 9)".
#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {

std::map<std::string, std::string> smbios_slot_names(std::string_view table) {
    constexpr unsigned system_slot = 9, available = 3;
    std::map<std::string, std::string> names;
    while (table.size() >= 4) {
        // A record is its fields, then its strings, each ending in a zero, then one more zero.
        const auto byte = [&](std::size_t offset) -> unsigned { return static_cast<unsigned char>(table[offset]); };
        const auto length = byte(1);
        const auto end = table.find(std::string_view("\0\0", 2), length);
        if (length < 4 || end == std::string_view::npos) {
            break;
        }
        const auto strings = split(table.substr(length, end - length), '\0');
        if (byte(0) == system_slot && length > 0x10 && byte(4) - 1 < strings.size() && byte(7) != available) {
            const auto address = results::format_pci_address(
                {byte(0x0d) | byte(0x0e) << 8U, byte(0x0f), byte(0x10) >> 3U, byte(0x10) & 7U});
            // Careless firmware gives several slots one address, and then none can be believed.
            if (const auto [place, is_new] =
                    names.emplace(address, printable(trim(strings[byte(4) - 1].substr(0, 40))));
                !is_new) {
                place->second.clear();
            }
        }
        table.remove_prefix(end + 2);
    }
    return names;
}

}  // namespace slotbench::host
