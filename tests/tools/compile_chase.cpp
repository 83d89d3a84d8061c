// Has the first Vulkan device compile the chase, as slotbench would, and runs nothing. With RADV_FORCE_FAMILY and
// RADV_DEBUG=shaders, that prints an AMD GPU's machine code on a machine without one.
#include "../../src/benchmarks/common/chaser.hpp"
#include "../../src/gpu/vulkan/kernels.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end this tool loudly
int main(int argc, char** argv) {
    using namespace slotbench;
    const auto loads = results::from_name<results::LoadKind>(argc > 1 ? argv[1] : "vector").value();
    // Such a stand-in device has no fences, so it cannot be opened with its queues.
    const auto driver = gpu::open_driver(gpu::Api::vulkan);
    std::uint32_t count = 1;
    VkPhysicalDevice first = VK_NULL_HANDLE;
    vkEnumeratePhysicalDevices(volkGetLoadedInstance(), &count, &first);
    const gpu::vulkan::LogicalDevice device(gpu::vulkan::query_device(first), 0);
    gpu::vulkan::Kernels(device).pipeline_for(shared::ChaseArguments{}, benchmarks::variant_for(loads));
}
