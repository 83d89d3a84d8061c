// What a posed GPU says that it is.
#include <cstdio>

#include "hooks.hpp"

namespace posing {
namespace {

template <class Link>
Link* find_link(void* chain, VkStructureType type) {
    auto* link = static_cast<VkBaseOutStructure*>(chain);
    while (link != nullptr && link->sType != type) {
        link = link->pNext;
    }
    return reinterpret_cast<Link*>(link);
}

void get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
    NEXT(vkGetPhysicalDeviceProperties)(gpu, properties);
    const auto& pose = pose_of(gpu);
    std::snprintf(properties->deviceName, sizeof properties->deviceName, "%s", pose.text("name").c_str());
    properties->deviceType = static_cast<VkPhysicalDeviceType>(static_cast<int>(pose.number("type")));
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the tests write it
    std::sscanf(pose.text("pci_id").c_str(), "%x:%x", &properties->vendorID, &properties->deviceID);
    properties->limits.timestampPeriod = static_cast<float>(pose.number("period_ns"));
    properties->limits.maxPushConstantsSize = static_cast<std::uint32_t>(pose.number("push_constant_bytes"));
}

void get_properties_2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* properties) {
    NEXT(vkGetPhysicalDeviceProperties2)(gpu, properties);
    get_properties(gpu, &properties->properties);
    if (auto* driver = find_link<VkPhysicalDeviceDriverProperties>(
            properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)) {
        driver->driverID = static_cast<VkDriverId>(static_cast<int>(pose_of(gpu).number("driver_id")));
    }
    if (auto* pci = find_link<VkPhysicalDevicePCIBusInfoPropertiesEXT>(
            properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)) {
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the tests write it
        std::sscanf(pose_of(gpu).text("address").c_str(), "%x:%x:%x.%x", &pci->pciDomain, &pci->pciBus, &pci->pciDevice,
                    &pci->pciFunction);
    }
}

VkResult list_extensions(VkPhysicalDevice gpu, const char* layer, std::uint32_t* count, VkExtensionProperties* items) {
    if (layer != nullptr) {
        return NEXT(vkEnumerateDeviceExtensionProperties)(gpu, layer, count, items);
    }
    std::uint32_t real_count = 0;
    NEXT(vkEnumerateDeviceExtensionProperties)(gpu, nullptr, &real_count, nullptr);
    std::vector<VkExtensionProperties> extensions(real_count);
    NEXT(vkEnumerateDeviceExtensionProperties)(gpu, nullptr, &real_count, extensions.data());
    if (pose_of(gpu).has("address")) {
        extensions.push_back({VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, VK_EXT_PCI_BUS_INFO_SPEC_VERSION});
    }
    if (pose_of(gpu).has("budgets_mib")) {
        extensions.push_back({VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, VK_EXT_MEMORY_BUDGET_SPEC_VERSION});
    }
    return give_list(extensions, count, items);
}

void get_memory_table(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties* table) {
    *table = {};
    for (const auto& heap : pose_of(gpu).rows("heaps")) {
        table->memoryHeaps[table->memoryHeapCount++] = {VkDeviceSize{heap.at(0)} << 20U, heap.at(1)};
    }
    for (const auto& type : pose_of(gpu).rows("memory_types")) {
        table->memoryTypes[table->memoryTypeCount++] = {type.at(0), type.at(1)};
    }
}

void get_memory_table_2(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2* table) {
    get_memory_table(gpu, &table->memoryProperties);
    auto* budget = find_link<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
        table->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    const auto& pose = pose_of(gpu);
    for (std::uint32_t heap = 0; budget != nullptr && heap < table->memoryProperties.memoryHeapCount; ++heap) {
        budget->heapUsage[heap] = 0;
        budget->heapBudget[heap] = pose.has("budgets_mib")
                                       ? VkDeviceSize{pose.rows("budgets_mib").at(heap).at(0)} << 20U
                                       : table->memoryProperties.memoryHeaps[heap].size;
    }
}

void list_queue_families(VkPhysicalDevice gpu, std::uint32_t* count, VkQueueFamilyProperties* items) {
    std::vector<VkQueueFamilyProperties> families;
    for (const auto& family : pose_of(gpu).rows("queue_families")) {
        families.push_back({family.at(0), family.at(1), family.at(2), {1, 1, 1}});
    }
    give_list(families, count, items);
}

}  // namespace

Hooks identity_hooks() {
    return {HOOK(vkGetPhysicalDeviceProperties, get_properties),
            HOOK(vkGetPhysicalDeviceProperties2, get_properties_2),
            HOOK(vkEnumerateDeviceExtensionProperties, list_extensions),
            HOOK(vkGetPhysicalDeviceMemoryProperties, get_memory_table),
            HOOK(vkGetPhysicalDeviceMemoryProperties2, get_memory_table_2),
            HOOK(vkGetPhysicalDeviceQueueFamilyProperties, list_queue_families)};
}

}  // namespace posing
