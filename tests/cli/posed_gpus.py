"""The GPUs that tests/layer poses as, and stand-ins for /sys to put them in. Their times are made up."""
from test_topology import GEN4, add

LOCAL, VISIBLE, COHERENT, CACHED, AMD_COHERENT, AMD_UNCACHED = 1, 2, 4, 8, 64, 128
MAPPABLE = VISIBLE | COHERENT
UNIVERSAL, COMPUTE, TRANSFER = 7, 6, 4
CPU_SLOT, CHIPSET_SLOT = "0000:01:00.0", "0000:0e:00.0"

# slotbench neither warms up nor scrubs the caches of a software device, so this is the quickest to run.
SOFTWARE = {
    "name": "Posed software",
    "type": 4,                                      # VkPhysicalDeviceType
    "pci_id": "10005:0000",
    "driver_id": 13,                                # VkDriverId
    "heaps": [(192, LOCAL)],                        # MiB, flags
    "memory_types": [(LOCAL | MAPPABLE | CACHED, 0)],  # flags, heap
    "types_unfit_for_buffers": 0,                   # a mask
    "types_unfit_for_images": 0,
    "largest_allocation_bytes": "inf",
    "queue_families": [(UNIVERSAL, 1, 64)],         # flags, queues, timestamp bits
    "push_constant_bytes": 128,
    "period_ns": 1,
    "clock_rate": 1,                                # what the timestamps claim, over the time that is spent
    "watchdog_ms": 50,                              # a longer submission loses the device
    "host_load_ns": 4000,
    "vram_load_ns": 1500,
    "command_ns": 4400,                             # the fixed cost of a dispatch or a copy
    "workgroup_ns": 4000,
    "copy_gb_per_s": 0.5,
    "image_speedup": 1,                             # of a copy to or from an image, over that
}
# Optional keys: address, budgets_mib (for each heap).

# The memory tables follow what NVIDIA's driver, RADV and ANV list, with smaller heaps.
DISCRETE = {
    **SOFTWARE, "name": "Posed discrete", "type": 2, "pci_id": "10de:2684", "driver_id": 4, "address": CPU_SLOT,
    "heaps": [(192, LOCAL), (192, 0)],
    "memory_types": [(0, 1), (LOCAL, 0), (MAPPABLE, 1), (MAPPABLE | CACHED, 1), (LOCAL | MAPPABLE, 0)],
    "queue_families": [(UNIVERSAL, 16, 64), (TRANSFER, 2, 64), (COMPUTE, 8, 64)],
}
SMALL_BAR = {
    **DISCRETE, "name": "Posed small BAR",
    "heaps": [(8192, LOCAL), (192, 0), (256, LOCAL)],
    "memory_types": [(LOCAL | MAPPABLE, 2), (LOCAL, 0), (MAPPABLE, 1), (MAPPABLE | CACHED, 1)],
}
RADEON = {
    **DISCRETE, "name": "Posed Radeon", "pci_id": "1002:73bf", "driver_id": 3, "period_ns": 10,
    "memory_types": [(LOCAL | AMD_COHERENT | AMD_UNCACHED, 0), (MAPPABLE | CACHED | AMD_COHERENT | AMD_UNCACHED, 1),
                     (LOCAL | MAPPABLE | AMD_COHERENT | AMD_UNCACHED, 0), (MAPPABLE | CACHED, 1),
                     (LOCAL, 0), (MAPPABLE, 1), (LOCAL | MAPPABLE, 0), (MAPPABLE | CACHED, 1)],
    "types_unfit_for_buffers": 1 << 3,
    "queue_families": [(UNIVERSAL, 1, 64), (COMPUTE, 4, 64)],
}
INTEGRATED = {
    **SOFTWARE, "name": "Posed integrated", "type": 1, "pci_id": "8086:9a49", "address": "0000:00:02.0",
    "memory_types": [(LOCAL, 0), (LOCAL | MAPPABLE, 0), (LOCAL | MAPPABLE | CACHED, 0)],
    "queue_families": [(UNIVERSAL, 1, 36)], "period_ns": 52.08,
}
APU = {**DISCRETE, "name": "Posed APU", "type": 1, "pci_id": "1002:164e", "driver_id": 3}

GEN1 = "2.5 GT/s PCIe"


def add_cpu_slot(root, link=(GEN4, 16), pci_id=DISCRETE["pci_id"]):
    """A card on a Ryzen's own lanes. Returns the folders of the port and the card."""
    return [add(root, "0000:00:01.1", "1022:14db", link=link, maximum=(GEN4, 16)),
            add(root, f"0000:00:01.1/{CPU_SLOT}", pci_id, "0300", link, (GEN4, 16))]


def add_chipset_slot(root):
    """The same card behind both chips of an X670E."""
    nested = []
    for address, device in (("00:02.1", "14db"), ("05:00.0", "43f4"), ("06:08.0", "43f5"), ("0b:00.0", "43f4"),
                            ("0c:04.0", "43f5")):
        nested.append(f"0000:{address}")
        add(root, "/".join(nested), f"1022:{device}", link=(GEN4, 4))
    add(root, "/".join([*nested, CHIPSET_SLOT]), DISCRETE["pci_id"], "0300", (GEN4, 4), (GEN4, 16))
