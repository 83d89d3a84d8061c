#include "card.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "timeline.hpp"

namespace slotbench::simulator {
namespace {

std::uint64_t stamp_bytes(std::uint64_t size_bytes, std::uint64_t entry_bytes) {
    return (size_bytes / entry_bytes + 1) * sizeof(std::uint64_t);
}

}  // namespace

void report_misuse(const std::string& what) {
    std::fputs(("simulator: misuse: " + what + "\n").c_str(), stderr);
    std::abort();
}

Card::Card(std::size_t device_index, const DeviceModel& device)
    : index(device_index),
      address(device.address),
      model(*device.gpu),
      lines{static_cast<std::uint64_t>(model.cache_bytes) / line_bytes},
      pages{static_cast<std::uint64_t>(model.tlb_entries)} {
    if (model.neighbour == "compute") {
        period_ns = 4.4e6;
        stolen_ns = 2.4e6;
    } else if (model.neighbour == "desktop") {
        period_ns = 16e6;
        stolen_ns = 2e6;
    }
}

void Card::begin_submission() {
    lines_at_submission = lines.arrivals;
    pages_at_submission = pages.arrivals;
}

double Card::note_work(double now_ns) {
    if (now_ns - last_work_ns > 1e6 * model.sleep_ms) {
        woken_ns = now_ns;
    }
    last_work_ns = now_ns;
    return now_ns - woken_ns < 1e6 * model.wake_ms ? model.idle_slowdown : 1;
}

double Card::end_of_work(double start_ns, double work_ns) const {
    if (stolen_ns == 0) {
        return start_ns + work_ns;
    }
    const double slice_ns = period_ns - stolen_ns;
    const double period_start_ns = std::floor(start_ns / period_ns) * period_ns;
    const double own_ns = std::max(0.0, start_ns - period_start_ns - stolen_ns) + work_ns;
    return period_start_ns + own_ns + stolen_ns * (1 + std::floor(own_ns / slice_ns));
}

Buffer::Buffer(const gpu::Device& owner, Card& card, gpu::Memory memory, std::uint64_t size_bytes)
    : device(&owner),
      home(memory == gpu::Memory::vram || memory == gpu::Memory::mappable_vram ? &card : nullptr),
      contents(std::make_shared<Contents>(size_bytes)),
      line_stamps(stamp_bytes(size_bytes, Card::line_bytes)),
      page_stamps(stamp_bytes(size_bytes, Card::page_bytes)),
      memory_(memory),
      size_bytes_(size_bytes),
      is_view_(false) {
    if (home != nullptr) {
        home->allocated_bytes += size_bytes;
    }
}

Buffer::Buffer(const gpu::Device& viewer, const Buffer& original)
    : device(&viewer),
      home(original.home),
      contents(original.contents),
      line_stamps(stamp_bytes(original.size_bytes_, Card::line_bytes)),
      page_stamps(stamp_bytes(original.size_bytes_, Card::page_bytes)),
      memory_(original.memory_),
      size_bytes_(original.size_bytes_),
      is_view_(true) {}

Buffer::~Buffer() {
    if (submissions > 0) {
        report_misuse("a buffer was freed while the GPU may still be using it");
    }
    if (!is_view_ && contents.use_count() > 1) {
        report_misuse("a buffer was freed before another GPU's view of it");
    }
    if (!is_view_ && home != nullptr) {
        home->allocated_bytes -= size_bytes_;
    }
}

void Buffer::copy_by_cpu(const gpu::Buffer& source, std::uint64_t bytes) {
    const auto& from = dynamic_cast<const Buffer&>(source);
    if (submissions > 0 || from.submissions > 0 || bytes > std::min(size_bytes_, from.size_bytes_)) {
        report_misuse("the CPU copied past the end of a buffer, or while a GPU was using it");
    }
    contents->copy(*from.contents, 0, 0, bytes / 4);
    timeline().sleep(host::Seconds(static_cast<double>(bytes) / timeline().machine.cpu_copy_gb_per_s / 1e9));
}

results::MemoryUse Buffer::describe() const {
    if (home == nullptr) {
        return {.type = 1, .heap = 1, .flags = {"host_visible", "host_coherent", "host_cached"}};
    }
    if (memory_ == gpu::Memory::vram) {
        return {.type = 0, .heap = 0, .flags = {"device_local"}};
    }
    return {.type = 2, .heap = 0, .flags = {"device_local", "host_visible", "host_coherent"}};
}

}  // namespace slotbench::simulator
