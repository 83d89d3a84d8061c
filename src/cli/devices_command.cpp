#include <fmt/format.h>
#include <fmt/ranges.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/run_options.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::cli {
namespace {

bool is_default_device(const gpu::DeviceInfo& device, const std::vector<gpu::DeviceInfo>& devices) {
    return device.unusable_because.empty() && gpu::choose_devices(devices, std::nullopt).front().index == device.index;
}

results::Json device_json(const gpu::DeviceInfo& device, bool is_default) {
    results::Json json = {{"index", device.index}, {"default", is_default}};
    json.update(results::encode<results::Device>(device));
    json["unusable_because"] =
        device.unusable_because.empty() ? results::Json() : results::Json(device.unusable_because);
    auto& types = json["memory_types"] = results::Json::array();
    for (const auto& type : device.memory_types) {
        types.push_back(
            {{"index", types.size()}, {"heap", type.heap}, {"heap_bytes", type.heap_bytes}, {"flags", type.flags}});
    }
    return json;
}

std::string device_text(const gpu::DeviceInfo& device, bool is_default) {
    auto text = fmt::format("{}  {}{}\n   {}{}, {}; {}\n", device.index, printable(device.name),
                            is_default ? " (the default)" : "", results::name_of(device.type),
                            device.address ? " at " + *device.address : "", printable(device.driver.value_or("")),
                            !device.unusable_because.empty() ? "unusable: " + device.unusable_because
                            : device.crosses_pcie            ? "crosses PCIe"
                                                             : "no PCIe link to measure");
    if (device.gpu_index) {
        text += fmt::format("   GPU {} in `slotbench check`{}\n", *device.gpu_index,
                            device.uuid ? ", " + printable(*device.uuid) : "");
    }
    std::vector<report::Row> rows;
    rows.reserve(device.memory_types.size());
    for (const auto& type : device.memory_types) {
        rows.push_back({fmt::format("memory type {}", rows.size()), fmt::format("heap {}", type.heap),
                        fmt::format("{} MiB", type.heap_bytes / MiB), fmt::format("{}", fmt::join(type.flags, ", "))});
    }
    return text + terminal().table(rows, {report::Align::left, report::Align::left, report::Align::right}, "   ");
}

ExitCode show_devices(const MachineOptions& options, bool as_json) {
    const auto machine = suite::read_machine(options.sysfs, options.api);
    if (machine.why_no_devices) {
        throw Error(*machine.why_no_devices);
    }
    const auto& devices = machine.devices;
    auto list = results::Json::array();
    std::string text;
    for (const auto& device : devices) {
        list.push_back(device_json(device, is_default_device(device, devices)));
        text += device_text(device, is_default_device(device, devices));
    }
    if (const auto remark = suite::remark_on_api(machine, devices); !remark.empty()) {
        text += terminal().paragraph(remark);
    }
    print(as_json ? results::json_text({{"devices", list}}) : text);
    return ExitCode::done;
}

}  // namespace

void add_devices_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("devices", "List the GPUs that the drivers offer, and their memory types");
    auto options = std::make_shared<MachineOptions>();
    add_machine_options(*command, *options);
    const auto* json = command->add_flag("--json")->description("Print JSON");
    command->callback(
        [json, options, &action] { action = [json, options] { return show_devices(*options, json->count() > 0); }; });
}

}  // namespace slotbench::cli
