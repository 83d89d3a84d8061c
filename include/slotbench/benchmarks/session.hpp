#pragma once

#include <deque>
#include <memory>
#include <random>
#include <utility>

#include "slotbench/benchmarks/link_log.hpp"
#include "slotbench/benchmarks/settings.hpp"
#include "slotbench/gpu/kernel.hpp"
#include "slotbench/gpu/queue.hpp"
#include "slotbench/gpu/uncached_host.hpp"
#include "slotbench/results/benchmark.hpp"

namespace slotbench::benchmarks {

enum class Place {
    host,         ///< the host memory under test, as the user chose it
    copied_host,  ///< the same, but by default of a kind that lets a copy engine fill the link
    cached_host,  ///< host memory that the CPU can read quickly, whatever the user chose
    vram,
    mappable_vram,
};

class WarmUp;

/// An open GPU and all that the benchmarks of one run share.
class Session {
public:
    /// Throws Error(bad_input) if the settings name a memory type that will not do.
    Session(const gpu::DeviceInfo& info, gpu::DeviceNeeds needs, Settings settings, Surroundings surroundings);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
    [[nodiscard]] const gpu::DeviceInfo& info() const { return device_.info(); }
    [[nodiscard]] bool is_software() const { return info().type == results::DeviceType::software; }
    gpu::Pipelines& pipelines() { return pipelines_; }
    gpu::Queue& compute() { return queues_.front(); }
    /// In order of preference. One of them may be the compute queue.
    [[nodiscard]] const std::vector<gpu::Queue*>& copy_queues() const { return copy_queues_; }

    /// The largest buffer that is safe there. Throws Unsupported if the device has no such memory.
    [[nodiscard]] std::uint64_t capacity_bytes(Place place) const;
    /// Throws Unsupported beyond the capacity.
    [[nodiscard]] gpu::Buffer allocate(Place place, std::uint64_t size_bytes);
    /// Why `copied_host` is memory that holds this GPU's copy engines back; empty if it is not, or is the user's
    /// choice.
    [[nodiscard]] std::string why_copied_host_is_slow() const {
        return uncached_host_ ? uncached_host_->obstacle() : "";
    }

    /// Notes in the result which memory, queue and clock gave its figures.
    void record_memory(results::Benchmark& out, const gpu::Buffer& buffer) const;
    static void record_queue(results::Benchmark& out, const gpu::Queue& queue);

    std::uint32_t random_key() { return static_cast<std::uint32_t>(random_()); }

    /// Brings the link and the clocks out of idle, if the GPU has rested since it last worked.
    void wake();

    /// Reads the slot's link. Call it as timed work ends, before the link can go idle.
    void note_link() { link_log_.note(surroundings_.link_under_load()); }
    /// The slowest of those readings since the last call.
    results::LinkState take_slowest_link() { return std::exchange(link_log_, {}).health().slowest; }

    [[nodiscard]] bool timestamps_may_lag() const;

    /// The longest submission to any queue since the last call.
    host::Seconds take_longest_submission();

private:
    [[nodiscard]] std::uint32_t memory_type(Place place) const;

    Settings settings_;
    Surroundings surroundings_;
    gpu::Device device_;
    std::uint32_t allowed_types_;
    gpu::Pipelines pipelines_;
    std::deque<gpu::Queue> queues_;
    std::vector<gpu::Queue*> copy_queues_;
    std::mt19937_64 random_;
    std::optional<gpu::UncachedHost> uncached_host_;  ///< made when first needed, which takes a while
    LinkLog link_log_;
    std::unique_ptr<WarmUp> warm_up_;
};

}  // namespace slotbench::benchmarks
