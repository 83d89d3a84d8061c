// What slotbench's work would cost on the posed GPU. This is a simulation: lavapipe's own speed plays no part.
#include "work.hpp"

#include <cmath>
#include <cstring>

#include "memory.hpp"
#include "shared.h"

namespace posing {
namespace {

namespace shared = slotbench::shared;

template <class Arguments>
Arguments arguments_from(const std::vector<std::byte>& constants) {
    Arguments arguments{};
    std::memcpy(&arguments, constants.data(), sizeof arguments);
    return arguments;
}

/// Each chain gets a latency of its own, so that samples scatter as real ones do.
double load_ns(const shared::Chain& chain, VkBuffer buffer) {
    static std::uint32_t last_key = 0;
    static std::uint32_t chains_seen = 0;
    chains_seen += chain.key != last_key ? 1 : 0;
    last_key = chain.key;

    const auto& pose = open_device().pose();
    const bool stalls = pose.has("stalled_load_ns") && chains_seen % 3 == 0;
    const double usual_ns = pose.number(stalls                    ? "stalled_load_ns"
                                        : is_device_local(buffer) ? "vram_load_ns"
                                                                  : "host_load_ns");
    return usual_ns + pose.number("scatter_ns") * (std::ldexp(chain.key, -31) - 1);
}

Work describe_chase(const char* name, const std::vector<std::byte>& constants, VkDescriptorSet set) {
    const auto chase = arguments_from<shared::ChaseArguments>(constants);
    const double loads = static_cast<double>(chase.rounds) * shared::loads_per_round;
    return {name, loads * load_ns(chase.chain, buffer_at(set, 0)), buffer_at(set, 1),
            chase.report * sizeof(shared::ChaseReport) + offsetof(shared::ChaseReport, end_word)};
}

void note_source(const char* work, VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) {
    if (fault_settings().has("trace")) {
        note(std::string("source work=") + work +
             " zero=" + (is_mostly_zero(buffer, offset_bytes, size_bytes) ? "1" : "0"));
    }
}

Work describe_shader(const std::vector<std::byte>& constants, VkDescriptorSet set, std::uint32_t workgroups) {
    const double workgroups_ns = workgroups * open_device().pose().number("workgroup_ns");
    switch (constants.size()) {
        case sizeof(shared::ChaseArguments):
            return describe_chase("chase", constants, set);
        case sizeof(shared::TailArguments):
            return describe_chase("tail", constants, set);
        case sizeof(shared::LoadedArguments):
            return describe_chase("loaded", constants, set);
        case sizeof(shared::WriteChainArguments): {
            const auto arguments = arguments_from<shared::WriteChainArguments>(constants);
            return {"write_chain", workgroups_ns, buffer_at(set, 0),
                    VkDeviceSize{4} * shared::word_at(arguments.chain, arguments.first_position)};
        }
        case sizeof(shared::PatternArguments):
            return {"pattern", workgroups_ns, buffer_at(set, 0),
                    VkDeviceSize{4} * arguments_from<shared::PatternArguments>(constants).first_word};
        case sizeof(shared::ReadArguments):
            note_source("read", buffer_at(set, 0), 0, 4096);
            return {"read", workgroups_ns, buffer_at(set, 0), 0};
        case sizeof(shared::CopyArguments): {
            const auto copy = arguments_from<shared::CopyArguments>(constants);
            const VkDeviceSize offset_bytes = VkDeviceSize{16} * copy.first_vector;
            const VkDeviceSize size_bytes = VkDeviceSize{16} * copy.count;
            note_source("shader_copy", buffer_at(set, 0), offset_bytes, size_bytes);
            return {"shader_copy", static_cast<double>(size_bytes) / open_device().pose().number("copy_gb_per_s"),
                    buffer_at(set, 1), offset_bytes + size_bytes / 2};
        }
        case sizeof(shared::DoorbellArguments):
            return {"doorbell", workgroups_ns, buffer_at(set, 1), 0};
        default:
            complain("a shader that tests/layer/work.cpp does not know");
            return {};
    }
}

}  // namespace

Work describe_dispatch(const std::vector<std::byte>& constants, VkDescriptorSet set, std::uint32_t workgroups) {
    auto work = describe_shader(constants, set, workgroups);
    work.simulated_ns += open_device().pose().number("command_ns");
    return work;
}

Work describe_copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
    const auto& pose = open_device().pose();
    const bool of_tallies = region.size == VkDeviceSize{4} * shared::tally_word(2, 0, 0);
    if (!of_tallies) {
        note_source("copy", from, region.srcOffset, region.size);
    }
    return {of_tallies ? "fetch_tallies" : "copy",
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
