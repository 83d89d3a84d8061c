#include "physical_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../uuid.hpp"
#include "choose_queues.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/pci.hpp"

namespace slotbench::gpu::vulkan {
namespace {

using Extensions = std::vector<VkExtensionProperties>;

results::DeviceType device_type_of(VkPhysicalDeviceType type) {
    using enum results::DeviceType;
    constexpr std::array by_number{unknown, integrated, discrete, virtual_gpu, software};
    return static_cast<std::size_t>(type) < by_number.size() ? by_number.at(type) : unknown;
}

void query_identity(PhysicalDevice& info, const Extensions& extensions) {
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties allocation{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceMaintenance4Properties buffer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    const bool has_pci = has_extension(extensions, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
    chain_if(true, properties, ids);
    chain_if(true, properties, allocation);
    chain_if(has_extension(extensions, VK_KHR_MAINTENANCE_4_EXTENSION_NAME), properties, buffer);
    chain_if(has_extension(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME), properties, driver);
    chain_if(has_pci, properties, pci);
    vkGetPhysicalDeviceProperties2(info.handle, &properties);

    if (driver.driverName[0] != '\0') {
        info.driver = trim(fmt::format("{} {}", driver.driverName, driver.driverInfo));
    }
    info.has_nvidia_driver = driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    constexpr int dozen_driver_id = 23;  // older headers lack its name
    if (static_cast<int>(driver.driverID) == dozen_driver_id) {
        info.unusable_because =
            "it is a translation to Direct3D 12, as in WSL, which hides the memory and the slot. Use the GPU's own "
            "driver, or slotbench's Windows build";
    }
    info.gpu_uuid = format_uuid(ids.deviceUUID);
    if (has_pci) {
        info.address = results::format_pci_address({pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction});
    } else if (ids.deviceLUIDValid == VK_TRUE) {
        info.address = host::pci_address_of_luid(std::to_array(ids.deviceLUID));
    }
    for (const auto limit : {allocation.maxMemoryAllocationSize, buffer.maxBufferSize}) {
        info.max_buffer_bytes = limit == 0 ? info.max_buffer_bytes : std::min(info.max_buffer_bytes, limit);
    }
}

MemoryTable query_memory(VkPhysicalDevice handle, const Extensions& extensions) {
    VkPhysicalDeviceMemoryProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    const bool has_budget = has_extension(extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    chain_if(has_budget, properties, budget);
    vkGetPhysicalDeviceMemoryProperties2(handle, &properties);

    const auto& memory = properties.memoryProperties;
    MemoryTable table{{memory.memoryTypes, memory.memoryTypes + memory.memoryTypeCount}, {}};
    for (std::uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap) {
        const auto allowed = budget.heapBudget[heap];  // RADV gives 0 for a full heap
        table.heaps.push_back(
            {memory.memoryHeaps[heap].size, (memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0,
             !has_budget ? std::nullopt : std::optional(allowed - std::min(allowed, budget.heapUsage[heap]))});
    }
    return table;
}

void describe_memory(PhysicalDevice& info) {
    info.crosses_pcie = crosses_pcie(info.type, info.memory);
    for (const auto& type : info.memory.types) {
        info.memory_types.push_back(
            {type.heapIndex, info.memory.heaps.at(type.heapIndex).size_bytes, memory_flag_names(type.propertyFlags)});
    }
    for (const auto& heap : info.memory.heaps) {
        if (heap.device_local && heap.size_bytes > info.vram_bytes.value_or(0)) {
            info.vram_bytes = heap.size_bytes;
            info.vram_held_by_others_bytes =
                heap.budget_bytes ? std::optional(heap.size_bytes - std::min(heap.size_bytes, *heap.budget_bytes))
                                  : std::nullopt;
        }
    }
}

void query_features(PhysicalDevice& info, const Extensions& extensions) {
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceShaderClockFeaturesKHR clock{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
    chain_if(has_extension(extensions, VK_KHR_SHADER_CLOCK_EXTENSION_NAME), features, clock);
    VkPhysicalDeviceCoherentMemoryFeaturesAMD coherent{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD};
    chain_if(has_extension(extensions, VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME), features, coherent);
    vkGetPhysicalDeviceFeatures2(info.handle, &features);
    info.has_shader_clock = clock.shaderSubgroupClock == VK_TRUE;
    info.has_coherent_memory = coherent.deviceCoherentMemory == VK_TRUE;
}

}  // namespace

PhysicalDevice query_device(VkPhysicalDevice handle) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(handle, &properties);
    PhysicalDevice info;
    info.handle = handle;
    info.name = properties.deviceName;
    info.type = device_type_of(properties.deviceType);
    info.id = fmt::format("{:04x}:{:04x}", properties.vendorID, properties.deviceID);
    info.driver = fmt::format("version {:#x}", properties.driverVersion);
    info.timestamp_period_ns = properties.limits.timestampPeriod;
    info.max_buffer_bytes = properties.limits.maxStorageBufferRange;
    if (properties.apiVersion < VK_API_VERSION_1_1) {
        info.unusable_because = "its driver has only Vulkan 1.0, and 1.1 is needed";
        return info;
    }
    const auto extensions = enumerate<VkExtensionProperties>(
        "vkEnumerateDeviceExtensionProperties",
        [&](auto* count, auto* items) { return vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items); });
    query_identity(info, extensions);
    info.memory = query_memory(handle, extensions);
    describe_memory(info);
    query_features(info, extensions);
    info.imports_cuda_pages =
        info.has_nvidia_driver && has_extension(extensions, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    info.is_portability_subset = has_extension(extensions, "VK_KHR_portability_subset");
    info.queue_families = enumerate<VkQueueFamilyProperties>("", [&](auto* count, auto* items) {
        vkGetPhysicalDeviceQueueFamilyProperties(handle, count, items);
        return VK_SUCCESS;
    });
    if (!choose_compute_family(info.queue_families)) {
        info.unusable_because = "it has no compute queue";
    } else if (properties.limits.maxComputeWorkGroupInvocations < shared::workgroup_size) {
        info.unusable_because = fmt::format("its workgroups hold fewer than {} threads", shared::workgroup_size);
    }
    return info;
}

}  // namespace slotbench::gpu::vulkan
