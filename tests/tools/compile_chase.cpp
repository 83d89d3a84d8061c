// Has the first Vulkan device compile the chase, as slotbench would, and runs nothing. With RADV_FORCE_FAMILY and
// RADV_DEBUG=shaders, that prints an AMD GPU's machine code on a machine without one.
#include <string_view>

#include "slotbench/benchmarks/chaser.hpp"
#include "slotbench/gpu/instance.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end this tool loudly
int main(int argc, char** argv) {
    using namespace slotbench;
    const gpu::Instance instance;
    const gpu::Device device(instance.devices().front(), {});
    gpu::Pipelines(device).pipeline_for(benchmarks::chase_shader(argc > 1 && std::string_view(argv[1]) == "scalar"));
}
