#include "work.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "memory.hpp"
#include "shaders.spv.h"
#include "shared.h"

namespace posing {
namespace {

void note_source(const std::string& work, VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) {
    if (fault_settings().has("trace")) {
        note("source work=" + work + " zero=" + (is_mostly_zero(buffer, offset_bytes, size_bytes) ? "1" : "0"));
    }
}

}  // namespace

std::string name_of_shader(std::span<const std::uint32_t> code) {
    const std::map<std::string, std::span<const std::uint32_t>> shaders{
        {"chase", chase_spv}, {"tail", tail_spv},        {"loaded", loaded_spv},          {"pattern", pattern_spv},
        {"read", read_spv},   {"shader_copy", copy_spv}, {"write_chain", write_chain_spv}};
    const auto found =
        std::ranges::find_if(shaders, [&](const auto& each) { return std::ranges::equal(each.second, code); });
    return found != shaders.end() ? found->first : "other";
}

Work describe_dispatch(const std::string& shader, const std::vector<std::byte>& constants, VkDescriptorSet set,
                       std::uint32_t workgroups) {
    const auto& pose = open_device().pose();
    auto* const first_buffer = buffer_at(set, 0);
    double length_ns = workgroups * pose.number("workgroup_ns");
    if (shader == "chase" || shader == "tail" || shader == "loaded") {
        slotbench::shared::ChaseArguments chase{};  // with which the arguments of all three begin
        std::memcpy(&chase, constants.data(), sizeof chase);
        length_ns = pose.number(is_device_local(first_buffer) ? "vram_load_ns" : "host_load_ns") * chase.rounds *
                    slotbench::shared::loads_per_round;
    } else if (shader == "read" || shader == "shader_copy") {
        note_source(shader, first_buffer, 0, 4096);
    }
    return {shader, pose.number("command_ns") + length_ns, first_buffer};
}

Work describe_copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
    const auto& pose = open_device().pose();
    const bool is_payload = region.size >= 65536;  // smaller ones fetch counters
    if (is_payload) {
        note_source("copy", from, region.srcOffset, region.size);
    }
    return {is_payload ? "copy" : "small_copy",
            pose.number("command_ns") + static_cast<double>(region.size) / pose.number("copy_gb_per_s"), to,
            region.dstOffset + region.size / 8 * 4};
}

Work describe_image_copy(VkBuffer from, VkBuffer to, const VkBufferImageCopy& region) {
    const auto size_bytes = VkDeviceSize{16} * region.imageExtent.width * region.imageExtent.height;
    auto work = describe_copy(from, to, {region.bufferOffset, region.bufferOffset, size_bytes});
    work.name = "image_copy";
    work.simulated_ns /= open_device().pose().number("image_speedup");
    return work;
}

}  // namespace posing
