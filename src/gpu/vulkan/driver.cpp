#include "driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "physical_device.hpp"
#include "slotbench/host/library.hpp"

namespace slotbench::gpu::vulkan {
namespace {

/// Through whatever volk was last pointed at.
VkInstance create_instance([[maybe_unused]] bool through_loader) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "slotbench", .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo create{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
    VkInstance handle = VK_NULL_HANDLE;
    auto result = VK_ERROR_EXTENSION_NOT_PRESENT;
#ifdef VK_KHR_portability_enumeration
    // Without this the loader hides drivers such as MoltenVK. Asking first would load every driver twice.
    const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    auto with_portability = create;
    with_portability.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    with_portability.enabledExtensionCount = 1;
    with_portability.ppEnabledExtensionNames = &portability;
    result = through_loader ? vkCreateInstance(&with_portability, nullptr, &handle) : result;
#endif
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        result = vkCreateInstance(&create, nullptr, &handle);
    }
    if (result != VK_SUCCESS) {
        throw Error(ExitCode::no_device, fmt::format("no Vulkan driver would start ({})", result_name(result)));
    }
    volkLoadInstance(handle);
    return handle;
}

void release_instance(VkInstance instance) {
    anything_abandoned() ? abandon(instance) : vkDestroyInstance(instance, nullptr);
}

class VulkanDriver : public Driver {
public:
    explicit VulkanDriver(bool through_loader) : instance_(create_instance(through_loader), release_instance) {
        const auto list = [&](auto* count, auto* items) {
            return vkEnumeratePhysicalDevices(instance_.get(), count, items);
        };
        for (auto* handle : enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", list)) {
            devices_.push_back(query_device(handle));
        }
        if (devices_.empty()) {
            throw Error(ExitCode::no_device, "Vulkan lists no device");
        }
    }

    [[nodiscard]] std::vector<DeviceInfo> devices() const override { return {devices_.begin(), devices_.end()}; }

    [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& info, const DeviceOptions& options) override {
        return open_vulkan_device(info, devices_.at(info.index_in_driver), options);
    }

private:
    std::unique_ptr<VkInstance_T, void (*)(VkInstance)> instance_;
    std::vector<PhysicalDevice> devices_;
};

std::shared_ptr<Driver> open_through_loader() {
    if (volkInitialize() != VK_SUCCESS || volkGetInstanceVersion() < VK_API_VERSION_1_1) {
        throw Error(
            ExitCode::no_device,
            "the Vulkan loader was not found, or is older than 1.1. Install it (on Debian or Ubuntu: libvulkan1; on "
            "Windows it comes with the GPU's driver), then try `slotbench devices`.");
    }
    try {
        return std::make_shared<VulkanDriver>(true);
    } catch (const Error& error) {
        throw Error(
            ExitCode::no_device,
            fmt::format(
                "{}. Install the GPU's Vulkan driver (on Debian or Ubuntu: mesa-vulkan-drivers or NVIDIA's; in a "
                "container, set NVIDIA_DRIVER_CAPABILITIES=all), then try `slotbench devices`.",
                error.what()));
    }
}

/// CUDA images have NVIDIA's Vulkan driver but no loader, or no file that points the loader to it. With one driver
/// and no layers a loader has nothing to do, so the driver's own entry point can stand in for it.
std::shared_ptr<Driver> open_directly(void* library) {
    constexpr std::uint32_t loader_interface_version = 5;
    VkResult(VKAPI_PTR * negotiate)(std::uint32_t*) = nullptr;
    PFN_vkGetInstanceProcAddr find = nullptr;
    try {
        auto version = loader_interface_version;
        if (!host::resolve(library, "vk_icdNegotiateLoaderICDInterfaceVersion", negotiate) ||
            !host::resolve(library, "vk_icdGetInstanceProcAddr", find) || negotiate(&version) != VK_SUCCESS ||
            find(VK_NULL_HANDLE, "vkCreateInstance") == nullptr) {
            throw Error(ExitCode::no_device, "it would not start");
        }
        volkInitializeCustom(find);
        return std::make_shared<VulkanDriver>(false);
    } catch (const Error& error) {
        throw Error(
            ExitCode::no_device,
            fmt::format(
                "NVIDIA's Vulkan driver is installed, but {}. See that nvidia-smi shows the GPU, and not in MIG "
                "mode, which has no Vulkan. A container needs NVIDIA_DRIVER_CAPABILITIES=all.",
                error.what()));
    }
}

bool user_chose_drivers() {
    return std::getenv("VK_DRIVER_FILES") != nullptr || std::getenv("VK_ICD_FILENAMES") != nullptr;
}

}  // namespace

std::shared_ptr<Driver> open_driver() {
    // The GLX library has the same entry point, but refuses to start without libglvnd.
    const auto nvidia_library = [] { return host::open_library("libEGL_nvidia.so.0"); };
    std::shared_ptr<Driver> driver;
    try {
        driver = open_through_loader();
    } catch (const Error&) {
        if (auto* library = nvidia_library()) {
            return open_directly(library);
        }
        throw;
    }
    const bool has_card = std::ranges::count(driver->devices(), results::DeviceType::discrete, &DeviceInfo::type) != 0;
    auto* library = has_card || user_chose_drivers() ? nullptr : nvidia_library();
    if (library == nullptr) {
        return driver;
    }
    driver.reset();  // volk serves one instance at a time
    try {
        return open_directly(library);
    } catch (const Error&) {
        return open_through_loader();
    }
}

}  // namespace slotbench::gpu::vulkan
