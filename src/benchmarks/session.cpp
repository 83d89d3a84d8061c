#include "slotbench/benchmarks/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/warm_up.hpp"
#include "slotbench/gpu/choose_memory.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::benchmarks {
namespace {

bool is_host(Place place) {
    return place == Place::host || place == Place::copied_host || place == Place::cached_host;
}

}  // namespace

Session::Session(const gpu::DeviceInfo& info, gpu::DeviceNeeds needs, Settings settings, Surroundings surroundings)
    : settings_(std::move(settings)),
      surroundings_(std::move(surroundings)),
      device_(info, needs),
      allowed_types_(gpu::buffer_memory_types(device_)),
      pipelines_(device_),
      random_(settings_.seed) {
    if (const auto type = settings_.host_memory_type) {
        if (const auto cause = gpu::why_not_host_memory(info.memory, *type, allowed_types_)) {
            throw Error(
                ExitCode::bad_input,
                fmt::format("memory type {} will not do: {}. `slotbench devices` lists the types.", *type, *cause));
        }
    }
    queues_.emplace_back(device_, device_.compute_queue());
    for (const auto& choice : device_.copy_queues()) {
        const bool shared = choice == device_.compute_queue();
        copy_queues_.push_back(shared ? &compute() : &queues_.emplace_back(device_, choice, &compute()));
    }
}

Session::~Session() = default;

std::uint32_t Session::memory_type(Place place) const {
    using gpu::MemoryKind;
    const bool under_test = place == Place::host || place == Place::copied_host;
    if (under_test && settings_.host_memory_type) {
        return *settings_.host_memory_type;
    }
    const auto choose = [&](MemoryKind kind, const char* name) {
        const auto type = gpu::choose_memory_type(info().memory, kind, allowed_types_);
        if (!type) {
            throw Unsupported(fmt::format("the device offers no {}", name));
        }
        return *type;
    };
    if (under_test && settings_.write_combined) {
        return choose(MemoryKind::host_write_combined, "write-combined host memory");
    }
    if (is_host(place)) {
        return choose(MemoryKind::host_cached, "coherent host memory");
    }
    return place == Place::vram ? choose(MemoryKind::vram, "VRAM")
                                : choose(MemoryKind::mappable_vram, "VRAM that the CPU can map");
}

std::uint64_t Session::capacity_bytes(Place place) const {
    const auto capacity =
        std::min(info().max_buffer_bytes, gpu::safe_capacity_bytes(info().memory, memory_type(place)));
    const auto free_bytes =
        is_host(place) || !gpu::crosses_pcie(info()) ? host::available_memory_bytes() : std::nullopt;
    return free_bytes ? std::min(capacity, *free_bytes / 2) : capacity;
}

gpu::Buffer Session::allocate(Place place, std::uint64_t size_bytes) {
    if (const auto capacity = capacity_bytes(place); size_bytes > capacity) {
        throw Unsupported(fmt::format("needs {}, and the device can hold at most {} MiB in one buffer of this memory",
                                      format_size(size_bytes), capacity / MiB));
    }
    const bool by_default = !settings_.host_memory_type && !settings_.write_combined;
    if (place == Place::copied_host && by_default && gpu::is_nvidia(info()) && gpu::crosses_pcie(info())) {
        if (!uncached_host_) {
            uncached_host_.emplace(device_, memory_type(place), surroundings_.numa_node);
        }
        if (uncached_host_->obstacle().empty()) {
            return uncached_host_->allocate(size_bytes);
        }
    }
    return {device_, memory_type(place), size_bytes};
}

void Session::record_memory(results::Benchmark& out, const gpu::Buffer& buffer) const {
    const auto& type = info().memory.types.at(buffer.memory_type());
    out.memory = {buffer.memory_type(), type.heapIndex, gpu::memory_flag_names(type.propertyFlags),
                  buffer.imported_node()};
    out.memory->imported_from = buffer.imported_node() ? "cuda" : "";
    const bool in_vram = gpu::crosses_pcie(info()) && info().memory.heaps.at(type.heapIndex).device_local;
    if (buffer.words() != nullptr && !in_vram) {
        out.memory->numa_node = host::node_of_pages(buffer.words(), buffer.size_bytes());
    }
}

void Session::record_queue(results::Benchmark& out, const gpu::Queue& queue) {
    out.queue = {queue.family_index(), queue.transfer_only()};
    out.clock = queue.uses_timestamps() ? "gpu_timestamp" : "host";
}

void Session::wake() {
    constexpr host::Seconds longest_rest{0.1};
    const auto rested = [&](const gpu::Queue& queue) { return queue.idle_for() > longest_rest; };
    if (is_software() || (warm_up_ && !std::ranges::all_of(queues_, rested))) {
        return;
    }
    if (!warm_up_) {
        warm_up_ = std::make_unique<WarmUp>(*this);
    }
    warm_up_->run();
}

bool Session::timestamps_may_lag() const {
    return std::ranges::any_of(queues_, &gpu::Queue::timestamps_may_lag);
}

host::Seconds Session::take_longest_submission() {
    host::Seconds longest{};
    for (auto& queue : queues_) {
        longest = std::max(longest, queue.take_longest_submission());
    }
    return longest;
}

}  // namespace slotbench::benchmarks
