#pragma once

#include <volk.h>

#include <cstdint>
#include <string>
#include <vector>

#include "slotbench/gpu/errors.hpp"

namespace slotbench::gpu::vulkan {

std::string result_name(VkResult result);

/// Throws DeviceLost or Error(failed), naming the call, unless it succeeded.
void check(VkResult result, const char* call);

/// Makes the two calls by which Vulkan returns a list: `list(&count, items)`.
template <class Item, class List>
std::vector<Item> enumerate(const char* call, List list) {
    std::uint32_t count = 0;
    check(list(&count, static_cast<Item*>(nullptr)), call);
    std::vector<Item> items(count);
    const auto result = list(&count, items.data());
    check(result == VK_INCOMPLETE ? VK_SUCCESS : result, call);
    items.resize(count);
    return items;
}

template <class Head, class Link>
void chain_if(bool wanted, Head& head, Link& link) {
    if (wanted) {
        link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
        head.pNext = &link;
    }
}

bool has_extension(const std::vector<VkExtensionProperties>& extensions, std::string_view name);

/// Keeps a handle for the rest of the process, in place of destroying it. Destroying what a hung GPU may still be
/// using can block for ever.
void abandon(void* handle);

/// Whether anything has been abandoned, after which the instance must stay too.
bool anything_abandoned();

}  // namespace slotbench::gpu::vulkan
