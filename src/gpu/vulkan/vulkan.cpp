#include "vulkan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace slotbench::gpu::vulkan {
namespace {

std::vector<void*>& abandoned_handles() {
    static auto* handles = new std::vector<void*>;  // never destroyed, so leak checkers see the handles as held
    return *handles;
}

}  // namespace

std::string result_name(VkResult result) {
#define NAMED(code) \
    { code, #code }
    static const std::map<VkResult, const char*> names{NAMED(VK_TIMEOUT),
                                                       NAMED(VK_NOT_READY),
                                                       NAMED(VK_ERROR_OUT_OF_HOST_MEMORY),
                                                       NAMED(VK_ERROR_OUT_OF_DEVICE_MEMORY),
                                                       NAMED(VK_ERROR_INITIALIZATION_FAILED),
                                                       NAMED(VK_ERROR_DEVICE_LOST),
                                                       NAMED(VK_ERROR_MEMORY_MAP_FAILED),
                                                       NAMED(VK_ERROR_LAYER_NOT_PRESENT),
                                                       NAMED(VK_ERROR_INCOMPATIBLE_DRIVER)};
#undef NAMED
    return names.contains(result) ? names.at(result) : fmt::format("VkResult {}", static_cast<int>(result));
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
