#include "slotbench/gpu/choose_devices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::gpu {
namespace {

using Devices = std::vector<DeviceInfo>;
using results::DeviceType;

template <class Predicate>
Devices devices_where(const Devices& devices, Predicate fits) {
    Devices found;
    for (const auto& device : devices) {
        const auto same_card = [&](const DeviceInfo& other) {
            return device.address && other.address == device.address;
        };
        if (!fits(device)) {
            continue;
        }
        if (const auto twin = std::ranges::find_if(found, same_card); twin == found.end()) {
            found.push_back(device);
        } else if (!twin->unusable_because.empty()) {
            *twin = device;
        }
    }
    return found;
}

Devices usable_of_type(const Devices& devices, DeviceType type) {
    return devices_where(devices, [&](const auto& each) { return each.type == type && each.unusable_because.empty(); });
}

std::string list_devices(const Devices& devices) {
    std::vector<std::string> names;
    for (const auto& device : devices) {
        names.push_back(fmt::format("{} ({})", device.index, device.name));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

DeviceInfo best_device(const Devices& devices) {
    for (const auto type : {DeviceType::discrete, DeviceType::integrated, DeviceType::virtual_gpu, DeviceType::unknown,
                            DeviceType::software}) {
        if (const auto found = usable_of_type(devices, type); !found.empty()) {
            return found.front();
        }
    }
    throw Error(ExitCode::no_device, "no device is usable. `slotbench devices` says why.");
}

/// The domain may be left out, or padded to eight digits as nvidia-smi prints it.
bool has_address(const DeviceInfo& device, const std::string& selector) {
    if (!device.address) {
        return false;
    }
    const auto padded = std::string(16 - std::min<std::size_t>(16, device.address->size()), '0') + *device.address;
    return selector == *device.address || selector == padded ||
           (selector.size() == 7 && device.address->ends_with(selector));
}

Devices devices_named(const Devices& devices, const std::string& selector) {
    // A short number is an index alone: "1" must not fall through to the "15" in a name. "4090" may.
    if (const auto index = parse_integer<std::size_t>(selector);
        index && (*index < devices.size() || selector.size() < 3)) {
        return devices_where(devices, [&](const auto& each) { return each.index == *index; });
    }
    return devices_where(devices, [&](const auto& each) {
        return has_address(each, selector) || to_lower(each.name).find(selector) != std::string::npos;
    });
}

}  // namespace

Devices discrete_devices(const Devices& devices) {
    return usable_of_type(devices, DeviceType::discrete);
}

Devices choose_devices(const Devices& devices, const std::optional<std::string>& selector) {
    const auto lower = to_lower(trim(selector.value_or("")));
    if (lower.empty() || lower == "all") {
        const auto all = discrete_devices(devices);
        return lower.empty() || all.empty() ? Devices{best_device(devices)} : all;
    }
    if (const auto type = results::from_name<DeviceType>(lower)) {
        const auto found = usable_of_type(devices, *type);
        if (found.empty()) {
            throw Error(ExitCode::no_device,
                        fmt::format("there is no {} device. The driver lists {}; see `slotbench devices`.", lower,
                                    list_devices(devices)));
        }
        return {found.front()};
    }
    auto found = devices_named(devices, lower);
    if (found.size() != 1) {
        throw Error(ExitCode::bad_input,
                    fmt::format("{} device matches '{}'. Give --device one of {}; see `slotbench devices`.",
                                found.empty() ? "no" : "more than one", *selector,
                                list_devices(found.empty() ? devices : found)));
    }
    if (!found.front().unusable_because.empty()) {
        throw Error(ExitCode::no_device,
                    fmt::format("{} cannot be used: {}.", found.front().name, found.front().unusable_because));
    }
    return found;
}

}  // namespace slotbench::gpu
