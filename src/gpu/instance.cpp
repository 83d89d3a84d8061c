#include "slotbench/gpu/instance.hpp"

#include <fmt/format.h>

namespace slotbench::gpu {
namespace {

[[noreturn]] void fail_without_driver(std::string_view cause) {
    throw Error(ExitCode::no_device,
                fmt::format("{}. Install the GPU's Vulkan driver (on Debian or Ubuntu: libvulkan1, and "
                            "mesa-vulkan-drivers or NVIDIA's driver), then try `slotbench devices`.",
                            cause));
}

}  // namespace

Instance::Instance() {
    if (volkInitialize() != VK_SUCCESS) {
        fail_without_driver("the Vulkan loader was not found");
    }
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1) {
        fail_without_driver("the Vulkan loader is older than 1.1");
    }
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "slotbench", .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo create{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

    // Without this the loader hides drivers such as MoltenVK. Asking first would load every driver twice.
    const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    auto with_portability = create;
    with_portability.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    with_portability.enabledExtensionCount = 1;
    with_portability.ppEnabledExtensionNames = &portability;
    auto result = vkCreateInstance(&with_portability, nullptr, &handle_);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        result = vkCreateInstance(&create, nullptr, &handle_);
    }
    if (result != VK_SUCCESS) {
        fail_without_driver(fmt::format("no Vulkan driver would start ({})", result_name(result)));
    }
    volkLoadInstance(handle_);
}

Instance::~Instance() {
    if (anything_abandoned()) {
        abandon(handle_);
    } else {
        vkDestroyInstance(handle_, nullptr);
    }
}

std::vector<DeviceInfo> Instance::devices() const {
    std::vector<DeviceInfo> devices;
    try {
        const auto list = [&](auto* count, auto* items) { return vkEnumeratePhysicalDevices(handle_, count, items); };
        for (auto* handle : enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", list)) {
            devices.push_back(query_device(handle, devices.size()));
        }
    } catch (const Error& error) {
        fail_without_driver(error.what());
    }
    if (devices.empty()) {
        fail_without_driver("Vulkan lists no device");
    }
    return devices;
}

}  // namespace slotbench::gpu
