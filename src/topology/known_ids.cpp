#include "slotbench/topology/known_ids.hpp"

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::topology {
namespace {

using enum Role;

// The numbers come from the PCI ID Repository (pci.ids) and from the machine reports of bsd-hardware.info and
// linux-hardware.org. docs/slots.md says how to add one.
constexpr KnownIds id_table[] = {
    // AMD processors. The chipset hangs on an ordinary one of these ports.
    {cpu_port, "Zen port", "1022", "1453 15d3 145d 1483 149a 1633 1634 1647 14b8 14ba 14db 14ed 14ee 150b 1126"},
    {cpu_port, "APU port", "1022", "1425 1426 1439 157c"},
    {cpu_port, "EPYC port", "1022", "14a5 14aa 14ab 153e 1554"},
    {internal_bridge, "internal bridge", "1022",
     "1454 15db 15dc 1484 1635 1648 14b9 14dd 14eb 150c 1110-1112 14a7 1555"},
    {thunderbolt_port, "USB4", "1022", "14cd 14ef 150a 1125"},
    {cpu_port, "Hygon port", "1d94", "1453"},
    {internal_bridge, "internal bridge", "1d94", "1454"},

    // Arm processors
    {cpu_port, "Raspberry Pi port", "14e4", "2711 2712"},
    {cpu_port, "Ampere port", "1def", "e005-e00c e101-e108 e111-e118"},
    {cpu_port, "Kunpeng port", "19e5", "a120"},
    {cpu_port, "Snapdragon port", "17cb", "0111"},
    {cpu_port, "NVIDIA CPU port", "10de", "22b2 22b8 22ce 22d0 2f95-2f98"},
    {fabric_port, "NVLink-C2C", "10de", "22b1 22d1"},

    // AMD chipsets
    {chipset_upstream, "Promontory 300", "1022", "43b0-43b3"},
    {chipset_downstream, "Promontory 300", "1022", "43b4"},
    {chipset_upstream, "Promontory 400", "1022", "43c6"},
    {chipset_downstream, "Promontory 400", "1022", "43c7"},
    {chipset_upstream, "Promontory 500", "1022", "43e9"},
    {chipset_downstream, "Promontory 500", "1022", "43ea"},
    {chipset_upstream, "X570", "1022", "57ad"},
    {chipset_downstream, "X570", "1022", "57a3 57a4"},
    {chipset_upstream, "PROM21", "1022", "43f4"},
    {chipset_downstream, "PROM21", "1022", "43f5"},
    {northbridge_port, "RD9x0 northbridge", "1002", "5a16-5a20"},
    {northbridge_port, "RD790 northbridge", "1002", "5978 597a-597f"},
    {northbridge_port, "RS780 northbridge", "1022", "9603-9609 960b"},
    {internal_bridge, "RS780 internal bridge", "1022", "9602"},
    {chipset_port, "SB7x0-SB950", "1002", "43a0-43a3 4384"},
    {chipset_port, "Hudson", "1022", "43a0-43a3"},

    // Intel processors
    {cpu_port, "Core port", "8086", "0101 0105 0109 010d 0151 0155 0159 015d 0c01 0c05 0c09 0d01 0d05 1601 1605"},
    {cpu_port, "Core port", "8086", "1901 1905 1909 5901 5905 5909 3e81 3e85 3e89"},
    {cpu_port, "Core port", "8086", "4c01 4c05 4c09 9a01 9a05 9a07 9a09 9a0f 460d 463d 464d a70d a74d"},
    {cpu_port, "Core Ultra port", "8086", "ae4d-ae4f 7eca 7ecc"},
    {cpu_port, "SoC port", "8086",
     "7e38-7e3f 7e4d 7ecb 7738-773f 774d a838-a83d e338-e33f e438-e43f 4db8-4dbf 54b0-54be"},
    {cpu_port, "SoC port", "8086", "e35c e361 e365-e36c e45c e461"},
    {cpu_port, "Xeon port", "8086", "3c01-3c0b 0e01-0e0b 2f01-2f0b 6f01-6f0b"},
    {cpu_port, "Xeon port", "8086", "2030-2033 347a-347d 352a-352d 0db0-0db3 0db6-0db9"},
    {vmd, "VMD", "8086", "201d 28c0 467f 4c3d 9a0b a77f 7d0b ad0b 28c1 b60b b06f b07f d70b d73b"},

    // Intel chipsets. Their ports claim to be root ports, like the processor's.
    {chipset_port, "6-9 series PCH", "8086", "1c10-1c1e 1e10-1e1e 8c10-8c1e 8c90-8c9e"},
    {chipset_port, "X79/X99 PCH", "8086", "1d10-1d1e 8d10-8d1e"},
    {chipset_port, "100 series PCH", "8086", "a110-a11f a167-a16a"},
    {chipset_port, "200 series PCH", "8086", "a290-a29f a2e7-a2ee"},
    {chipset_port, "300 series PCH", "8086", "a32c-a343"},
    {chipset_port, "400 series PCH", "8086", "06ac-06c3 a390-a39f a3e7-a3ee"},
    {chipset_port, "500 series PCH", "8086", "43b0-43c7"},
    {chipset_port, "600 series PCH", "8086", "7ab0-7acb"},
    {chipset_port, "700 series PCH", "8086", "7a30-7a4b"},
    {chipset_port, "800 series PCH", "8086", "7f30-7f47"},
    {chipset_port, "C620 PCH", "8086", "a190-a19f a1e7-a1ea a210-a21f a267-a26a"},
    {chipset_port, "C740 PCH", "8086", "1bb0-1bb5 1bb8-1bbf"},
    {chipset_port, "on-package PCH", "8086",
     "9c10-9c1a 9c90-9c9a 9d10-9d1b 9db0-9dbf 02b0-02bf 34b0-34bf a0b0-a0bf 51b0-51bf"},
    {chipset_port, "PCH", "8086", "244e 2448"},

    // Older and smaller Intel chips, which the rule of thumb by device number would get wrong.
    {northbridge_port, "MCH", "8086",
     "2581 2771 27a1 277d 29a1 29b1 29c1 29e1 29e9 29f1 2a01 2a41 2e01 2e11 2e21 2e31"},
    {northbridge_port, "MCH", "8086", "25e2-25e7 25f7-25fa 65e2-65e7 65f7-65fa 4021-4029"},
    {northbridge_port, "X58 IOH", "8086", "3408-3411"},
    {cpu_port, "Atom port", "8086", "0f48 0f4a 0f4c 0f4e 22c8 31d6-31db 5ad6-5adb 19a4-19ab"},

    // Bridges inside a GPU
    {card_upstream, "Radeon bridge", "1022", "1470"},
    {card_downstream, "Radeon bridge", "1022", "1471"},
    {card_upstream, "Radeon bridge", "1002", "14a0 1478"},
    {card_downstream, "Radeon bridge", "1002", "14a1 1479"},
    {card_upstream, "Instinct bridge", "1022", "14c7"},
    {card_downstream, "Instinct bridge", "1002", "14c8"},
    {card_upstream, "Arc bridge", "8086", "4910 4fa0 4fa1 e2ff"},
    {card_downstream, "Arc bridge", "8086", "490f 4fa4 e2f0 e2f1"},

    // Thunderbolt and USB4
    {thunderbolt_port, "Thunderbolt", "8086", "8a1d 8a1f 8a21 8a23 9a23 9a25 9a27 9a29 9a2b 9a2d 9a2f 9a31"},
    {thunderbolt_port, "Thunderbolt", "8086", "461f 462f 463f 466e a71f a72f a76e 7ec4-7ec7 a84e a84f a860"},
    {thunderbolt_port, "Thunderbolt", "8086", "e337 e34e e34f e360 e437 e44e e44f e460 d34e d34f d360 d44e d44f d460"},
    {thunderbolt_bridge, "Thunderbolt", "8086", "1513 151a 1547 1549 1567 1569 156b 156d 1576 1578 157e"},
    {thunderbolt_bridge, "Thunderbolt", "8086", "15c0 15d3 15da 15e7 15ea 15ef 1133 1136 0b26 5780 5783 5786 57a4"},
    {thunderbolt_bridge, "USB4", "1b21", "2421 2423 2461 2463"},

    // These rows only supply names: any other pair of an upstream and a downstream port is a switch too.
    {switch_port, "PLX switch", "10b5", "8500-87ff 9781"},
    {switch_port, "Broadcom switch", "1000", "c010 c012 c030 c034 c040"},
    {switch_port, "Switchtec switch", "11f8", "4000-7fff 8531-8576"},
    {switch_port, "IDT switch", "111d", "8018 8039 8061 806a 806e 806f"},
    {switch_port, "ASMedia switch", "1b21", "1182 1184 1187 118f 1806 1812 1824 2806 2812 2824"},
    {switch_port, "Pericom switch", "12d8", "2304 2404 2608"},
    {switch_port, "NF200 switch", "10de", "05b1"},
    {switch_port, "TI switch", "104c", "8232 8233"},
    {switch_port, "Mellanox switch", "15b3", "1974-197f"},
    {pci_bridge, "PCI bridge", "1a03", "1150"},
    {pci_bridge, "PCI bridge", "1b21", "1080"},

    // Virtual machines
    {virtual_port, "QEMU", "1b36", "0001 0008 0009 000b 000c 000e"},
    {virtual_port, "VMware", "15ad", "0790 07a0"},
    {virtual_port, "OpenVMM", "1414", "c030-c032"},
    {imitated_port, "X58 IOH", "8086", "3420"},
    {imitated_host, "Q35", "8086", "29c0"},
    {virtual_device, "virtual host bridge", "8086", "0d57 1237"},
    {virtual_device, "QEMU", "1b36", "0100"},
    {virtual_device, "QEMU", "1234", "1111"},
    {virtual_device, "virtio GPU", "1af4", "1050"},
    {virtual_device, "VMware", "15ad", "0405 0740"},
    {virtual_device, "Hyper-V", "1414", "5353 008e"},
    {virtual_device, "VirtualBox", "80ee", "beef cafe"},
    {virtual_device, "Xen", "5853", "0001"},

    {basic_display, "ATI server display", "1002", "4752 5159 515e"},
    {basic_display, "ASPEED BMC", "1a03", "2000"},
    {basic_display, "Matrox BMC", "102b", "0522 0530-0538"},
    {basic_display, "Huawei BMC", "19e5", "1711"},
    {basic_display, "XGI server display", "18ca", "0020 0027"},
    {basic_display, "Silicon Motion server display", "126f", "0750"},
};

bool lists_device(std::string_view devices, std::string_view device) {
    // Lower-case hexadecimal of one length sorts as its numbers do.
    return std::ranges::any_of(split(devices, ' '), [&](std::string_view range) {
        return range.substr(0, 4) <= device && device <= range.substr(range.size() - 4);
    });
}

}  // namespace

std::span<const KnownIds> known_ids() {
    return id_table;
}

KnownIds look_up_id(std::string_view id) {
    if (id.size() != 9) {
        return {};
    }
    for (const auto& row : id_table) {
        if (id.starts_with(row.vendor) && lists_device(row.devices, id.substr(5))) {
            return row;
        }
    }
    return {};
}

}  // namespace slotbench::topology
