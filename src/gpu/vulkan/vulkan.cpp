#include "vulkan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slotbench::gpu::vulkan {
namespace {

std::vector<void*>& abandoned_handles() {
    static auto* handles = new std::vector<void*>;  // never destroyed, so leak checkers see the handles as held
    return *handles;
}

}  // namespace

std::string result_name(VkResult result) {
    switch (result) {
        case VK_TIMEOUT:
            return "VK_TIMEOUT";
        case VK_NOT_READY:
            return "VK_NOT_READY";
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            return "VK_ERROR_OUT_OF_HOST_MEMORY";
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
        case VK_ERROR_INITIALIZATION_FAILED:
            return "VK_ERROR_INITIALIZATION_FAILED";
        case VK_ERROR_DEVICE_LOST:
            return "VK_ERROR_DEVICE_LOST";
        case VK_ERROR_MEMORY_MAP_FAILED:
            return "VK_ERROR_MEMORY_MAP_FAILED";
        case VK_ERROR_LAYER_NOT_PRESENT:
            return "VK_ERROR_LAYER_NOT_PRESENT";
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            return "VK_ERROR_INCOMPATIBLE_DRIVER";
        default:
            return fmt::format("VkResult {}", static_cast<int>(result));
    }
}

void check(VkResult result, const char* call) {
    if (result == VK_ERROR_DEVICE_LOST) {
        throw DeviceLost(fmt::format("the device was lost in {}. The system's log may say why.", call));
    }
    if (result != VK_SUCCESS) {
        throw Error(ExitCode::failed, fmt::format("the driver failed {} with {}", call, result_name(result)));
    }
}

bool has_extension(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

void abandon(void* handle) {
    abandoned_handles().push_back(handle);
}

bool anything_abandoned() {
    return !abandoned_handles().empty();
}

}  // namespace slotbench::gpu::vulkan
