#pragma once

#include <memory>

#include "contents.hpp"
#include "fabric.hpp"
#include "slotbench/gpu/device.hpp"

namespace slotbench::simulator {

/// Ends the process: the program has done what no real driver would forgive.
[[noreturn]] void report_misuse(const std::string& what);

/// A first-in first-out cache. An entry is held while fewer than `entries` others have come in after it, so each
/// needs only a stamp: the count of arrivals when it came.
struct Cache {
    std::uint64_t entries;
    std::uint64_t arrivals = 0;

    /// Brings the entry in if it misses. One that came no later than `oldest` has been invalidated.
    bool hits(std::uint64_t& stamp, std::uint64_t oldest) {
        if (stamp > oldest && arrivals - stamp < entries) {
            return true;
        }
        stamp = ++arrivals;
        return false;
    }
};

/// The state of one GPU, however often it is opened.
struct Card {
    static constexpr std::uint64_t line_bytes = 128;
    static constexpr std::uint64_t page_bytes = 4096;

    Card(std::size_t device_index, const DeviceModel& device);

    /// As on an H100, a submission starts with nothing of other memory cached, while lines of VRAM stay.
    void begin_submission();
    /// Notes work from `now_ns`, and gives how many times slower than at full clocks the GPU is then.
    double note_work(double now_ns);
    /// When a kernel that starts at `start_ns` has had `work_ns` of the GPU, which another process may time-slice.
    [[nodiscard]] double end_of_work(double start_ns, double work_ns) const;
    [[nodiscard]] double own_share() const { return 1 - stolen_ns / period_ns; }

    std::size_t index;
    std::string address;
    GpuModel model;
    Cache lines;
    Cache pages;
    std::uint64_t lines_at_submission = 0;
    std::uint64_t pages_at_submission = 0;
    double period_ns = 1;
    double stolen_ns = 0;  ///< at the start of each period
    double last_work_ns = -unlimited;
    double woken_ns = 0;
    std::uint64_t allocated_bytes = 0;
    bool lost = false;
};

/// Memory as one GPU sees it.
class Buffer final : public gpu::Buffer {
public:
    Buffer(const gpu::Device& owner, Card& card, gpu::Memory memory, std::uint64_t size_bytes);
    /// Another device's view of it.
    Buffer(const gpu::Device& viewer, const Buffer& original);
    ~Buffer() override;

    [[nodiscard]] std::uint64_t size_bytes() const override { return size_bytes_; }
    [[nodiscard]] std::uint32_t* words() const override {
        return memory_ == gpu::Memory::vram ? nullptr : contents->expose();
    }
    [[nodiscard]] results::MemoryUse describe() const override;
    void copy_by_cpu(const gpu::Buffer& source, std::uint64_t bytes) override;
    [[nodiscard]] End end() const { return home != nullptr ? End(home->index) : End(); }

    const gpu::Device* device;
    Card* home;  ///< null for host memory
    std::shared_ptr<Contents> contents;
    mutable int submissions = 0;  ///< that name it and have not been waited for

    // For the caches of the GPU that uses it.
    LazyPages line_stamps;
    LazyPages page_stamps;
    mutable std::uint64_t whole_stamp = 0;

private:
    gpu::Memory memory_;
    std::uint64_t size_bytes_;
    bool is_view_;
};

}  // namespace slotbench::simulator
