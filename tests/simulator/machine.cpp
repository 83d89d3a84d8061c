#include "machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

namespace slotbench::simulator {
namespace {

/// Reads the keys of one object. A key that is absent or null keeps its default.
class Keys {
public:
    Keys(const nlohmann::json& object, std::string place) : object_(&object), place_(std::move(place)) {
        require(object.is_object(), "it must be a JSON object");
    }

    void require(bool holds, const std::string& complaint) const {
        if (!holds) {
            throw std::runtime_error(place_ + ": " + complaint);
        }
    }

    const nlohmann::json* find(const char* key) {
        known_.insert(key);
        const auto found = object_->find(key);
        return found == object_->end() || found->is_null() ? nullptr : &*found;
    }

    void number(const char* key, double& value, double least = 0, double most = 1e15) {
        if (const auto* found = find(key)) {
            require(found->is_number() && least <= found->get<double>() && found->get<double>() <= most,
                    fmt::format("\"{}\" must be a number from {:g} to {:g}", key, least, most));
            value = found->get<double>();
        }
    }

    void flag(const char* key, bool& value) {
        if (const auto* found = find(key)) {
            require(found->is_boolean(), fmt::format("\"{}\" must be true or false", key));
            value = found->get<bool>();
        }
    }

    void text(const char* key, std::string& value, const std::vector<std::string>& choices = {}) {
        if (const auto* found = find(key)) {
            require(found->is_string(), fmt::format("\"{}\" must be text", key));
            value = found->get<std::string>();
            require(choices.empty() || std::ranges::count(choices, value) > 0,
                    fmt::format("\"{}\" is \"{}\", and must be one of: {}", key, value, fmt::join(choices, ", ")));
        }
    }

    /// In its full form; empty if absent.
    std::string address(const char* key) {
        std::string given;
        text(key, given);
        const auto parsed = results::parse_pci_address(given);
        require(parsed || find(key) == nullptr, fmt::format("\"{}\" must be a PCI address like 0000:01:00.0", key));
        return parsed ? results::format_pci_address(*parsed) : "";
    }

    const nlohmann::json& list(const char* key) {
        static const auto none = nlohmann::json::array();
        const auto* found = find(key);
        require(found == nullptr || found->is_array(), fmt::format("\"{}\" must be a list", key));
        return found != nullptr ? *found : none;
    }

    ExtraFiles extra_files() {
        ExtraFiles files;
        if (const auto* found = find("sysfs")) {
            Keys texts(*found, place_ + ", sysfs");
            for (const auto& item : found->items()) {
                const std::filesystem::path path(item.key());
                texts.require(path.is_relative() && std::count(path.begin(), path.end(), "..") == 0,
                              fmt::format("\"{}\" must be a path inside the folder", item.key()));
                texts.text(item.key().c_str(), files[item.key()]);
            }
        }
        return files;
    }

    /// A misspelt key would give a healthy machine where a faulty one was meant.
    void refuse_others() const {
        for (const auto& item : object_->items()) {
            require(known_.contains(item.key()),
                    fmt::format("there is no key \"{}\". The keys are: {}", item.key(), fmt::join(known_, ", ")));
        }
    }

private:
    const nlohmann::json* object_;
    std::string place_;
    std::set<std::string> known_{"note"};
};

GpuModel parse_gpu(Keys keys) {
    constexpr double least_gb_per_s = 0.001;
    GpuModel gpu;
    keys.text("name", gpu.name);
    keys.text("state", gpu.state, {"ok", "busy", "dead", "corrupts"});
    keys.text("peer", gpu.peer, {"none", "direct", "corrupts", "hangs"});
    gpu.neighbour = gpu.state == "busy" ? "compute" : "none";
    keys.text("neighbour", gpu.neighbour, {"none", "compute", "uploads", "desktop"});
    keys.text("neighbour_name", gpu.neighbour_name);
    keys.text("api", gpu.api, {"any", "vulkan", "cuda"});
    keys.number("host_load_ns", gpu.host_load_ns, 1, 1e9);
    keys.number("vram_load_ns", gpu.vram_load_ns, 1, 1e9);
    keys.number("cache_hit_ns", gpu.cache_hit_ns, 1, 1e9);
    keys.number("tlb_miss_ns", gpu.tlb_miss_ns, 0, 1e9);
    keys.number("scatter_ns", gpu.scatter_ns, 0, std::min(gpu.host_load_ns, gpu.vram_load_ns));
    keys.number("copy_gb_per_s", gpu.copy_gb_per_s, least_gb_per_s);
    keys.number("peer_gb_per_s", gpu.peer_gb_per_s, least_gb_per_s);
    keys.number("fabric_gb_per_s", gpu.fabric_gb_per_s, least_gb_per_s);
    keys.number("upload_image_speedup", gpu.upload_image_speedup, 0.5, 2);
    keys.number("download_image_speedup", gpu.download_image_speedup, 0.5, 2);
    keys.number("cache_bytes", gpu.cache_bytes);
    keys.number("tlb_entries", gpu.tlb_entries);
    keys.number("vram_bytes", gpu.vram_bytes, 1 << 20);
    gpu.vram_held_bytes = gpu.state == "busy" ? 0.8 * gpu.vram_bytes : 0;
    keys.number("vram_held_bytes", gpu.vram_held_bytes, 0, gpu.vram_bytes);
    keys.number("largest_allocation_bytes", gpu.largest_allocation_bytes);
    keys.number("copy_engines", gpu.copy_engines, 0, 8);
    keys.number("clock_rate", gpu.clock_rate);
    keys.number("watchdog_ms", gpu.watchdog_ms);
    keys.number("wake_ms", gpu.wake_ms);
    keys.number("sleep_ms", gpu.sleep_ms);
    keys.number("idle_slowdown", gpu.idle_slowdown, 1, 100);
    keys.flag("has_timestamps", gpu.has_timestamps);
    keys.flag("has_shader_clock", gpu.has_shader_clock);
    keys.flag("has_mappable_vram", gpu.has_mappable_vram);
    keys.flag("has_monitor", gpu.has_monitor);
    keys.flag("tells_address", gpu.tells_address);
    keys.number("window_bytes", gpu.window_bytes);
    keys.refuse_others();
    return gpu;
}

results::LinkState parse_link(Keys& keys, const char* speed_key, const char* width_key) {
    double speed_gts = 0;
    double width = -1;
    keys.number(speed_key, speed_gts, 1, 1024);
    keys.number(width_key, width, 0, 32);
    return {speed_gts > 0 ? std::optional(speed_gts) : std::nullopt,
            width >= 0 ? std::optional(static_cast<std::uint32_t>(width)) : std::nullopt};
}

bool is_four_hex_digits(std::string_view text) {
    return text.size() == 4 && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

DeviceModel parse_device(const nlohmann::json& object, std::size_t index) {
    DeviceModel device;
    Keys unnamed(object, fmt::format("devices[{}]", index));
    device.address = unnamed.address("address");
    unnamed.require(!device.address.empty(), "\"address\" is missing");

    Keys keys(object, "device " + device.address);
    keys.text("id", device.id);
    keys.require(device.id.size() == 9 && device.id[4] == ':' && is_four_hex_digits(device.id.substr(0, 4)) &&
                     is_four_hex_digits(device.id.substr(5)),
                 "\"id\" must be vendor:device, like 10de:2204");
    keys.text("class", device.pci_class);
    keys.require(is_four_hex_digits(device.pci_class), "\"class\" must be four hexadecimal digits, like 0300");
    if (const auto parent = keys.address("parent"); !parent.empty()) {
        device.parent = parent;
    }
    device.link = parse_link(keys, "link_speed_gts", "link_width");
    device.max_link = parse_link(keys, "max_link_speed_gts", "max_link_width");
    keys.number("numa_node", device.numa_node, -1, 1023);
    keys.number("corrected_errors", device.corrected_errors);
    keys.number("uncorrected_errors", device.uncorrected_errors);
    keys.number("errors_per_s", device.errors_per_s, 0, 1e9);
    keys.number("traffic_gb_per_s", device.traffic_gb_per_s);
    device.sysfs = keys.extra_files();
    if (const auto* gpu = keys.find("gpu")) {
        device.gpu = parse_gpu({*gpu, "the gpu of " + device.address});
    }
    return device;
}

Fault parse_fault(Keys keys, const Machine& machine) {
    Fault fault;
    keys.text("kind", fault.kind, {"drop", "corrupt", "stall", "freeze", "lose", "hang", "signal", "refuse", "block"});
    keys.require(!fault.kind.empty(), "\"kind\" is missing");
    fault.gpu = keys.address("gpu");
    const auto is_target = [&](const DeviceModel& device) { return device.gpu && device.address == fault.gpu; };
    keys.require(fault.gpu.empty() || std::ranges::any_of(machine.devices, is_target), "there is no such GPU");
    keys.text("benchmark", fault.benchmark);
    keys.text("phase", fault.phase, {"setup", "warm_up", "sampling"});
    keys.text("step", fault.step);
    keys.text("command", fault.command);
    keys.number("buffer_bytes", fault.buffer_bytes);
    keys.number("after_s", fault.after_s);
    keys.number("times", fault.times, 1);
    keys.number("one_in", fault.one_in, 1);
    keys.number("signal", fault.signal, 1, 64);
    keys.refuse_others();
    return fault;
}

void link_parents(std::vector<DeviceModel>& devices) {
    std::map<std::string, std::size_t> indices;
    for (const auto& device : devices) {
        if (!indices.emplace(device.address, indices.size()).second) {
            throw std::runtime_error(fmt::format("device {} is listed twice", device.address));
        }
    }
    for (auto& device : devices) {
        if (device.parent && !indices.contains(*device.parent)) {
            throw std::runtime_error(
                fmt::format("device {}: its parent {} is not in the list", device.address, *device.parent));
        }
        device.parent_index = device.parent ? std::optional(indices.at(*device.parent)) : std::nullopt;
    }
}

}  // namespace

std::vector<std::size_t> Machine::way_up(std::size_t device) const {
    std::vector<std::size_t> way;
    for (std::optional at = device; at; at = devices[*at].parent_index) {
        if (way.size() == devices.size()) {
            throw std::runtime_error(fmt::format("device {}: its parents form a loop", devices[device].address));
        }
        way.push_back(*at);
    }
    return way;
}

Machine parse_machine(const std::string& text) {
    const auto document = nlohmann::json::parse(text);
    Keys keys(document, "the machine");
    keys.require(keys.find("devices") != nullptr, "\"devices\" is missing");
    Machine machine;
    keys.text("board", machine.board);
    keys.number("host_gb_per_s", machine.host_gb_per_s, 0.001);
    keys.number("cpu_copy_gb_per_s", machine.cpu_copy_gb_per_s, 0.001);
    keys.number("contention_loss", machine.contention_loss, 0, 0.99);
    machine.sysfs = keys.extra_files();
    for (const auto& device : keys.list("devices")) {
        machine.devices.push_back(parse_device(device, machine.devices.size()));
    }
    // Drivers list GPUs in this order.
    std::ranges::sort(machine.devices, {}, [](const auto& each) { return results::parse_pci_address(each.address); });
    link_parents(machine.devices);
    for (const auto& fault : keys.list("faults")) {
        machine.faults.push_back(parse_fault({fault, fmt::format("faults[{}]", machine.faults.size())}, machine));
    }
    return machine;
}

}  // namespace slotbench::simulator
