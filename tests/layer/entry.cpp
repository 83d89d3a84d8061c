// The loader's side of the layer: making the instance and the device, and finding functions.
#include <vulkan/vk_layer.h>

#include <algorithm>

#include "hooks.hpp"

namespace posing {
namespace {

PFN_vkGetInstanceProcAddr next_instance_lookup = nullptr;
PFN_vkGetDeviceProcAddr next_device_lookup = nullptr;
Hooks next_instance_functions;
std::vector<VkPhysicalDevice> real_gpus;

/// Takes this layer's link from the chain that the loader hangs on a create info.
template <class LoaderInfo>
auto* take_link(const void* chain, VkStructureType type) {
    auto* info = static_cast<LoaderInfo*>(const_cast<void*>(chain));
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
        info = const_cast<LoaderInfo*>(static_cast<const LoaderInfo*>(info->pNext));
    }
    auto* link = info->u.pLayerInfo;
    info->u.pLayerInfo = link->pNext;
    return link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
    next_instance_lookup =
        take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            ->pfnNextGetInstanceProcAddr;
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(next_instance_lookup(nullptr, "vkCreateInstance"));
    if (const auto result = create(info, allocator, instance); result != VK_SUCCESS) {
        return result;
    }
    // Asked any later, the loader would answer with the top of the chain.
    for (const char* call :
         {"vkDestroyInstance", "vkEnumeratePhysicalDevices", "vkCreateDevice", "vkEnumerateDeviceExtensionProperties",
          "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2"}) {
        next_instance_functions[call] = next_instance_lookup(*instance, call);
    }
    std::uint32_t count = 0;
    NEXT(vkEnumeratePhysicalDevices)(*instance, &count, nullptr);
    real_gpus.resize(count);
    NEXT(vkEnumeratePhysicalDevices)(*instance, &count, real_gpus.data());
    if (count < posed_gpus().size()) {
        complain("each posed GPU needs a copy of lavapipe among the driver files");
    }
    real_gpus.resize(posed_gpus().size());
    return VK_SUCCESS;
}

VkResult list_gpus(VkInstance /*instance*/, std::uint32_t* count, VkPhysicalDevice* gpus) {
    return give_list(real_gpus, count, gpus);
}

VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkDevice* device) {
    next_device_lookup = take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                             ->pfnNextGetDeviceProcAddr;
    const float priority = 1;
    const VkDeviceQueueCreateInfo only_queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    auto real = *info;
    real.queueCreateInfoCount = 1;
    real.pQueueCreateInfos = &only_queue;
    const auto result = NEXT(vkCreateDevice)(gpu, &real, allocator, device);
    if (result == VK_SUCCESS) {
        open_device() = {*device, gpu};
    }
    return result;
}

PFN_vkVoidFunction find_hook(const Hooks& hooks, const char* call) {
    const auto found = hooks.find(call);
    return found == hooks.end() ? nullptr : found->second;
}

PFN_vkVoidFunction instance_lookup(VkInstance instance, const char* call);
PFN_vkVoidFunction device_lookup(VkDevice device, const char* call);

const Hooks& posing_hooks() {
    static const auto all = [] {
        Hooks hooks{HOOK(vkGetInstanceProcAddr, instance_lookup), HOOK(vkGetDeviceProcAddr, device_lookup),
                    HOOK(vkCreateInstance, create_instance), HOOK(vkEnumeratePhysicalDevices, list_gpus),
                    HOOK(vkCreateDevice, create_device)};
        for (const auto more : {identity_hooks, memory_hooks, command_hooks, queue_hooks}) {
            hooks.merge(more());
        }
        return hooks;
    }();
    return all;
}

PFN_vkVoidFunction own_function(const char* call) {
    static const auto all_guards = guards();
    const auto guard = find_hook(all_guards, call);
    return guard != nullptr ? guard : find_hook(posing_hooks(), call);
}

PFN_vkVoidFunction instance_lookup(VkInstance instance, const char* call) {
    const auto own = own_function(call);
    return own != nullptr || instance == nullptr ? own : next_instance_lookup(instance, call);
}

PFN_vkVoidFunction device_lookup(VkDevice device, const char* call) {
    const auto next = next_device_lookup(device, call);
    const auto own = own_function(call);
    return own != nullptr && next != nullptr ? own : next;
}

}  // namespace

PFN_vkVoidFunction next_function(const char* call) {
    const auto of_instance = find_hook(next_instance_functions, call);
    return of_instance != nullptr ? of_instance : next_device_lookup(open_device().handle, call);
}

PFN_vkVoidFunction posed_function(const char* call) {
    const auto hook = find_hook(posing_hooks(), call);
    return hook != nullptr ? hook : next_function(call);
}

const Settings& pose_of(VkPhysicalDevice gpu) {
    return posed_gpus().at(std::find(real_gpus.begin(), real_gpus.end(), gpu) - real_gpus.begin());
}

OpenDevice& open_device() {
    static OpenDevice device;
    return device;
}

}  // namespace posing

extern "C" __attribute__((visibility("default"))) VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = posing::instance_lookup;
    pVersionStruct->pfnGetDeviceProcAddr = posing::device_lookup;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
