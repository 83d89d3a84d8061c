#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <string>

#include "settings.hpp"

// A call passes through up to three stages: the guard that may fail it, the hook that poses, and lavapipe.
// slotbench has one instance and one open device at a time, and calls from one thread, so the state is global.
namespace posing {

using Hooks = std::map<std::string, PFN_vkVoidFunction>;

/// An entry of Hooks. It compiles only if the function has the call's signature.
#define HOOK(call, function) \
    { #call, reinterpret_cast < PFN_vkVoidFunction>(static_cast <PFN_##call>(function)) }

/// The driver's own version of a call.
#define NEXT(call) reinterpret_cast<PFN_##call>(next_function(#call))

Hooks guards();
Hooks identity_hooks();
Hooks memory_hooks();
Hooks command_hooks();
Hooks queue_hooks();

PFN_vkVoidFunction next_function(const char* call);

/// The hook for a call, or the driver's version where there is none.
PFN_vkVoidFunction posed_function(const char* call);

const Settings& pose_of(VkPhysicalDevice gpu);

struct OpenDevice {
    VkDevice handle = VK_NULL_HANDLE;
    VkPhysicalDevice gpu = VK_NULL_HANDLE;
    bool lost = false;
    int unfinished_submissions = 0;  ///< as far as the program can know

    [[nodiscard]] const Settings& pose() const { return pose_of(gpu); }
};

OpenDevice& open_device();

/// Answers a call that returns a list.
template <class Item>
VkResult give_list(const std::vector<Item>& list, std::uint32_t* count, Item* items) {
    if (items == nullptr || *count > list.size()) {
        *count = static_cast<std::uint32_t>(list.size());
    }
    for (std::uint32_t index = 0; items != nullptr && index < *count; ++index) {
        items[index] = list[index];
    }
    return *count < list.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace posing
