#include "driver.hpp"

#include <fmt/format.h>

#include "physical_device.hpp"

namespace slotbench::gpu::vulkan {
namespace {

[[noreturn]] void fail_without_driver(std::string_view cause) {
    throw Error(ExitCode::no_device,
                fmt::format("{}. Install the GPU's Vulkan driver (on Debian or Ubuntu: libvulkan1, and "
                            "mesa-vulkan-drivers or NVIDIA's driver), then try `slotbench devices`.",
                            cause));
}

VkInstance create_instance() {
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
    VkInstance handle = VK_NULL_HANDLE;
    auto result = vkCreateInstance(&with_portability, nullptr, &handle);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        result = vkCreateInstance(&create, nullptr, &handle);
    }
    if (result != VK_SUCCESS) {
        fail_without_driver(fmt::format("no Vulkan driver would start ({})", result_name(result)));
    }
    volkLoadInstance(handle);
    return handle;
}

void release_instance(VkInstance instance) {
    anything_abandoned() ? abandon(instance) : vkDestroyInstance(instance, nullptr);
}

class VulkanDriver : public Driver {
public:
    VulkanDriver() {
        try {
            const auto list = [&](auto* count, auto* items) {
                return vkEnumeratePhysicalDevices(instance_.get(), count, items);
            };
            for (auto* handle : enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", list)) {
                devices_.push_back(query_device(handle));
            }
        } catch (const Error& error) {
            fail_without_driver(error.what());
        }
        if (devices_.empty()) {
            fail_without_driver("Vulkan lists no device");
        }
    }

    [[nodiscard]] std::vector<DeviceInfo> devices() const override { return {devices_.begin(), devices_.end()}; }

    [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& info, const DeviceOptions& options) override {
        return open_vulkan_device(info, devices_.at(info.index_in_driver), options);
    }

private:
    std::unique_ptr<VkInstance_T, void (*)(VkInstance)> instance_{create_instance(), release_instance};
    std::vector<PhysicalDevice> devices_;
};

}  // namespace

std::shared_ptr<Driver> open_driver() {
    return std::make_shared<VulkanDriver>();
}

}  // namespace slotbench::gpu::vulkan
