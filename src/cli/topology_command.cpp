#include <memory>

#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/host/pci.hpp"
#include "slotbench/results/json_fields.hpp"
#include "slotbench/topology/classify.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/tree_text.hpp"
#include "slotbench/topology/uplinks.hpp"

namespace slotbench::cli {
namespace {

struct TopologyChoice {
    bool json = false;
    std::optional<host::Path> sysfs;
};

results::Json pcie_link_json(const topology::Link* link) {
    const auto known = link != nullptr ? *link : topology::Link{};
    return {{"address", link != nullptr ? results::Json(link->address) : results::Json()},
            {"speed_gts", results::encode(known.now.speed_gts)},
            {"width", results::encode(known.now.width)},
            {"best", results::encode(known.best)},
            {"card_max", results::encode(known.device_max)},
            {"tunnelled", known.tunnelled}};
}

results::Json endpoint_json(const results::PciTree& tree, const results::PciDevice& device) {
    const auto placement = topology::classify(tree, device.address);
    auto hops = results::Json::array();
    for (const auto& hop : placement.hops) {
        hops.push_back({{"name", hop.name}, {"link", hop.link ? pcie_link_json(&*hop.link) : results::Json()}});
    }
    const auto* narrowest = placement.narrowest_link();
    return {{"address", device.address},
            {"id", device.id},
            {"class", device.pci_class},
            {"name", results::encode(device.name)},
            {"label", topology::default_slot_label(placement.attachment, placement.position)},
            {"slot_name", placement.slot_name().empty() ? results::Json() : results::Json(placement.slot_name())},
            {"attachment", results::encode(placement.attachment)},
            {"attachment_basis", results::encode(placement.basis)},
            {"chipset_hops", placement.chipset_hops.value_or(0)},
            {"switch_hops", placement.switch_hops.value_or(0)},
            {"hops_known", placement.chipset_hops && placement.switch_hops},
            {"route", results::encode(placement.route())},
            {"link", pcie_link_json(placement.slot_link())},
            {"narrowest_link", narrowest != nullptr ? pcie_link_json(narrowest) : results::Json()},
            {"hops", hops},
            {"path", results::encode(placement.path)},
            {"notes", results::encode(placement.notes)}};
}

ExitCode show_topology(const TopologyChoice& choice) {
    auto tree = host::read_pci_tree(choice.sysfs);
    host::name_pci_devices(tree);
    if (!choice.json) {
        print(topology::tree_text(tree, terminal().width));
        return ExitCode::done;
    }
    auto endpoints = results::Json::array();
    std::vector<std::string> gpus;
    for (const auto& device : tree.devices) {
        if (topology::kind_of(device) == topology::Kind::gpu) {
            gpus.push_back(device.address);
        }
        if (topology::kind_of(device) != topology::Kind::bridge) {
            endpoints.push_back(endpoint_json(tree, device));
        }
    }
    auto shared = results::Json::array();
    for (const auto& uplink : topology::shared_uplinks(tree, gpus)) {
        shared.push_back({{"address", uplink.address},
                          {"name", uplink.name},
                          {"link", uplink.link ? pcie_link_json(&*uplink.link) : results::Json()},
                          {"devices", uplink.devices}});
    }
    print(results::json_text({{"devices", endpoints}, {"shared_links", shared}}));
    return ExitCode::done;
}

}  // namespace

void add_topology_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("topology", "Show the way from the CPU to each GPU, NIC and NVMe drive");
    const auto choice = std::make_shared<TopologyChoice>();
    command->add_flag("--json", choice->json, "Print every PCI endpoint as JSON");
    const auto store_sysfs = [choice](const std::string& folder) { choice->sysfs = host::path_from(folder); };
    command->add_option_function<std::string>("--sysfs", store_sysfs, "Read this stand-in for /sys, not the machine")
        ->type_name("DIR")
        ->check(not_blank());
    command->callback([&action, choice] { action = [choice] { return show_topology(*choice); }; });
}

}  // namespace slotbench::cli
