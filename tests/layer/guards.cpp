// Stands before every call that can fail, and keeps count of what has been made and not destroyed.
#include <algorithm>
#include <csignal>
#include <tuple>

#include "fault.hpp"
#include "hooks.hpp"

namespace posing {
namespace {

template <std::size_t Size>
struct CallName {
    constexpr CallName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
    char text[Size]{};
};

/// A leak checker cannot do this: the driver and the layers hold pointers to every object.
class LiveObjects {
public:
    ~LiveObjects() {
        if (!may_be_abandoned_) {
            for (const auto& [handle, call] : made_by_) {
                complain(std::string("never destroyed what ") + call + " made");
            }
        }
    }

    void add(const void* handle, const char* call) { made_by_[handle] = call; }
    void remove(const void* handle) { made_by_.erase(handle); }
    void allow_abandoning() { may_be_abandoned_ = true; }

private:
    std::map<const void*, const char*> made_by_;
    bool may_be_abandoned_ = false;
} live_objects;

VkResult injected_result(const std::string& call) {
    if (fault_settings().has("trace")) {
        note("call name=" + call);
    }
    if (fault_settings().has("unfinished") &&
        open_device().unfinished_submissions < fault_settings().number("unfinished")) {
        return VK_SUCCESS;
    }
    if (fault_strikes("signal", call)) {
        std::raise(static_cast<int>(fault_settings().number("signal")));
    }
    return fault_strikes("fail", call) ? static_cast<VkResult>(static_cast<int>(fault_settings().number("result")))
                                       : VK_SUCCESS;
}

void note_outcome(const std::string& call, VkResult result) {
    auto& device = open_device();
    device.lost = device.lost || result == VK_ERROR_DEVICE_LOST;
    const bool is_wait = call == "vkWaitForFences";
    if (result == VK_SUCCESS) {
        device.unfinished_submissions += call == "vkQueueSubmit" ? 1 : is_wait ? -1 : 0;
    } else if (is_wait) {
        live_objects.allow_abandoning();
        NEXT(vkDeviceWaitIdle)(device.handle);  // or lavapipe would still be at work while the process ends
    }
}

template <CallName Call, class... Arguments>
VkResult may_fail(Arguments... arguments) {
    auto result = injected_result(Call.text);
    if (result == VK_SUCCESS) {
        result = reinterpret_cast<VkResult (*)(Arguments...)>(posed_function(Call.text))(arguments...);
    }
    note_outcome(Call.text, result);
    return result;
}

/// The last argument points to the new handle.
template <CallName Call, class... Arguments>
VkResult makes(Arguments... arguments) {
    const auto result = may_fail<Call>(arguments...);
    if (result == VK_SUCCESS) {
        live_objects.add(*std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)), Call.text);
    }
    return result;
}

/// The last argument but one is the handle.
template <CallName Call, class... Arguments>
void destroys(Arguments... arguments) {
    if (open_device().unfinished_submissions > 0 && !open_device().lost) {
        complain(std::string(Call.text) + " while the GPU may still be at work");
    }
    if (!fault_strikes("drop", Call.text)) {
        live_objects.remove(std::get<sizeof...(Arguments) - 2>(std::tuple(arguments...)));
        reinterpret_cast<void (*)(Arguments...)>(posed_function(Call.text))(arguments...);
    }
}

}  // namespace

#define MAY_FAIL(call) HOOK(call, may_fail<#call>)
#define LIFETIME(make, destroy) HOOK(make, makes<#make>), HOOK(destroy, destroys<#destroy>)

Hooks guards() {
    return {LIFETIME(vkCreateInstance, vkDestroyInstance),
            LIFETIME(vkCreateDevice, vkDestroyDevice),
            LIFETIME(vkAllocateMemory, vkFreeMemory),
            LIFETIME(vkCreateBuffer, vkDestroyBuffer),
            LIFETIME(vkCreateCommandPool, vkDestroyCommandPool),
            LIFETIME(vkCreateComputePipelines, vkDestroyPipeline),
            LIFETIME(vkCreateDescriptorPool, vkDestroyDescriptorPool),
            LIFETIME(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout),
            LIFETIME(vkCreateFence, vkDestroyFence),
            LIFETIME(vkCreateImage, vkDestroyImage),
            LIFETIME(vkCreatePipelineLayout, vkDestroyPipelineLayout),
            LIFETIME(vkCreateQueryPool, vkDestroyQueryPool),
            LIFETIME(vkCreateShaderModule, vkDestroyShaderModule),
            MAY_FAIL(vkAllocateCommandBuffers),
            MAY_FAIL(vkAllocateDescriptorSets),
            MAY_FAIL(vkBeginCommandBuffer),
            MAY_FAIL(vkBindBufferMemory),
            MAY_FAIL(vkBindImageMemory),
            MAY_FAIL(vkEndCommandBuffer),
            MAY_FAIL(vkEnumerateDeviceExtensionProperties),
            MAY_FAIL(vkEnumeratePhysicalDevices),
            MAY_FAIL(vkGetQueryPoolResults),
            MAY_FAIL(vkMapMemory),
            MAY_FAIL(vkQueueSubmit),
            MAY_FAIL(vkResetCommandPool),
            MAY_FAIL(vkResetFences),
            MAY_FAIL(vkWaitForFences)};
}

}  // namespace posing
