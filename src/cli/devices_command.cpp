#include <fmt/format.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/gpu/choose_memory.hpp"
#include "slotbench/gpu/instance.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::cli {
namespace {

bool is_default_device(const gpu::DeviceInfo& device, const std::vector<gpu::DeviceInfo>& devices) {
    return device.unusable_because.empty() && gpu::choose_devices(devices, std::nullopt).front().index == device.index;
}

results::Json device_json(const gpu::DeviceInfo& device, bool is_default) {
    results::Json json = {{"index", device.index}, {"default", is_default}};
    json.update(results::encode(gpu::describe_device(device)));
    json["unusable_because"] =
        device.unusable_because.empty() ? results::Json() : results::Json(device.unusable_because);
    auto& types = json["memory_types"] = results::Json::array();
    for (const auto& type : device.memory.types) {
        types.push_back({{"index", types.size()},
                         {"heap", type.heapIndex},
                         {"heap_bytes", device.memory.heaps.at(type.heapIndex).size_bytes},
                         {"flags", gpu::memory_flag_names(type.propertyFlags)}});
    }
    return json;
}

std::string device_text(const gpu::DeviceInfo& device, bool is_default) {
    const auto text = fmt::format("{}  {}{}\n   {}{}, {}; {}\n", device.index, printable(device.name),
                                  is_default ? " (the default)" : "", results::name_of(device.type),
                                  device.address ? " at " + *device.address : "", printable(device.driver),
                                  !device.unusable_because.empty() ? "unusable: " + device.unusable_because
                                  : gpu::crosses_pcie(device)      ? "crosses PCIe"
                                                                   : "no PCIe link to measure");
    std::vector<report::Row> rows;
    for (const auto& type : device.memory.types) {
        rows.push_back({fmt::format("memory type {}", rows.size()), fmt::format("heap {}", type.heapIndex),
                        fmt::format("{} MiB", device.memory.heaps.at(type.heapIndex).size_bytes / MiB),
                        fmt::format("{}", fmt::join(gpu::memory_flag_names(type.propertyFlags), ", "))});
    }
    return text + report::text_table(rows, {report::Align::left, report::Align::left, report::Align::right}, "   ");
}

ExitCode show_devices(bool as_json) {
    const gpu::Instance instance;
    const auto devices = instance.devices();
    auto list = results::Json::array();
    std::string text;
    for (const auto& device : devices) {
        list.push_back(device_json(device, is_default_device(device, devices)));
        text += device_text(device, is_default_device(device, devices));
    }
    print(as_json ? results::json_text({{"devices", list}}) : text);
    return ExitCode::done;
}

}  // namespace

void add_devices_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("devices", "List the Vulkan devices and their memory types");
    const auto* json = command->add_flag("--json")->description("Print JSON");
    command->callback([json, &action] { action = [json] { return show_devices(json->count() > 0); }; });
}

}  // namespace slotbench::cli
