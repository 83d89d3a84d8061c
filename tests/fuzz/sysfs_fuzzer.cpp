// The input is the text of every file of a small sysfs tree, and of pci.ids, one file at a time.
#include <array>
#include <cstdlib>

#include "slotbench/host/machine_primitives.hpp"
#include "slotbench/topology/tree_text.hpp"
#include "support/temporary_folder.hpp"

namespace {

using namespace slotbench;

constexpr const char* card_address = "0000:01:00.0";
const host::Path port_folder = "devices/pci0000:00/0000:00:01.0";
const host::Path card_folder = port_folder / card_address;

/// The first byte of the input picks one of these.
const std::array fuzzed_files{host::Path("pci.ids"),
                              card_folder / "current_link_speed",
                              card_folder / "current_link_width",
                              card_folder / "max_link_speed",
                              card_folder / "modalias",
                              card_folder / "resource",
                              card_folder / "aer_dev_correctable",
                              card_folder / "numa_node",
                              port_folder / "max_link_speed",
                              port_folder / "modalias",
                              host::Path("devices/system/node/node0/cpulist"),
                              card_folder / "config",
                              port_folder / "config",
                              card_folder / "pp_dpm_sclk",
                              card_folder / "gpu_busy_percent",
                              host::Path("firmware/dmi/tables/DMI"),
                              host::Path("bus/thunderbolt/devices/0-1/rx_speed"),
                              host::Path("proc/uptime"),
                              host::Path("proc/self/cgroup"),
                              host::Path("proc/7/fdinfo/3"),
                              host::Path("proc/driver/nvidia/gpus") / card_address / "information"};

struct Machine : slotbench::testing::TemporaryFolder {
    Machine() {
        std::filesystem::create_directories(path() / "bus/pci/devices");
        for (const auto& folder : {port_folder, card_folder}) {
            write(folder / "vendor", "0x10de");
            write(folder / "device", "0x1fb0");
            write(folder / "class", folder == port_folder ? "0x060400" : "0x030000");
            write(folder / "max_link_width", "16");
            std::filesystem::create_symlink(path() / folder, path() / "bus/pci/devices" / folder.filename());
        }
        write("bus/thunderbolt/devices/0-1/rx_lanes", "2");
        write(card_folder / "drm/renderD128/dev", "226:128");
        std::filesystem::create_directories(path() / "proc/7/fd");
        std::filesystem::create_symlink("/dev/dri/renderD128", path() / "proc/7/fd/3");
        ::setenv("SLOTBENCH_PCI_IDS", (path() / "pci.ids").c_str(), 1);
    }
};

bool is_believable(const results::LinkState& link) {
    return link.width.value_or(1) > 0 && link.speed_gts.value_or(1) >= 1 && link.gb_per_s().value_or(1) < 1e5;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Machine machine;
    if (size == 0) {
        return 0;
    }
    const auto& file = fuzzed_files[data[0] % fuzzed_files.size()];
    machine.write(file, {data + 1, data + size});

    auto tree = host::read_pci_tree(machine.path());
    host::name_pci_devices(tree);
    const auto bus = host::open_pci_bus(machine.path());
    const auto facts = bus->facts(card_address);
    (void)bus->errors(card_address);
    host::numa_nodes(machine.path());
    const auto* card = tree.find(card_address);
    if (card == nullptr || !is_believable(card->link) || !is_believable(card->max_link) || facts.bar_bytes == 0U ||
        facts.numa_node.value_or(0) < 0 || topology::tree_text(tree).find('\x1b') != std::string::npos) {
        std::abort();
    }
    const auto gpu = bus->monitor(card_address);
    const auto clocks = gpu->clocks();
    (void)gpu->other_processes();
    (void)host::cgroup_memory_left(machine.path());
    if (clocks.core_mhz > clocks.core_max_mhz || gpu->utilization_percent() > 100 || bus->uptime_s().value_or(1) <= 0 ||
        card->max_payload_bytes > 4096U || tree.devices.front().retimers > 2U || tree.tunnel_gbit_per_s > 4096) {
        std::abort();
    }
    std::filesystem::remove(machine.path() / file);
    return 0;
}
