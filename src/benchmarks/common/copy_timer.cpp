#include "copy_timer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint64_t headline_message_bytes = 64 * MiB;
constexpr std::uint64_t usual_end_bytes = 256 * MiB;
constexpr std::uint64_t smallest_message_bytes = 512;
constexpr auto burst_alignment_bytes = gpu::Queue::image_row_bytes;

Words all_words_of(const Burst& burst) {
    return {burst.offset_bytes / 4, burst.bytes() / 4};
}

/// The last word of every message, or of every 256 KiB in large ones: enough to show that each was carried. Of the
/// CPU's many small messages, at most 1,024 are looked at.
Words marker_words_of(const Burst& burst) {
    const auto piece_bytes = burst.message_bytes % (256 * KiB) == 0 ? 256 * KiB : burst.message_bytes;
    const auto step_words = piece_bytes / 4 * divide_up(burst.messages, 1024);
    const auto count = burst.bytes() / 4 / step_words;
    return {(burst.offset_bytes + burst.bytes()) / 4 - 1 - (count - 1) * step_words, count, step_words};
}

std::shared_ptr<gpu::Buffer> buffer_for_end(Session& session, Memory memory, std::uint64_t size_bytes) {
    if (memory != Memory::host_for_dma || !session.options.quick || size_bytes != usual_end_bytes) {
        return allocate(session.device(), memory, size_bytes);
    }
    if (!session.quick_dma_buffer) {
        session.quick_dma_buffer = allocate(session.device(), memory, size_bytes);
    }
    return session.quick_dma_buffer;
}

}  // namespace

CopyTimer CopyTimer::open(Session& session, const results::Benchmark& benchmark, Memory host_memory,
                          Memory device_memory) {
    const auto capacity = round_down(
        std::min(session.device().capacity_bytes(host_memory), session.device().capacity_bytes(device_memory)), MiB);
    // No cache serves the CPU's work in VRAM, so a small BAR's buffer will do, with the messages timed in parts.
    const auto least_bytes = device_memory == Memory::mappable_vram ? MiB : headline_message_bytes;
    const auto usual_bytes = std::clamp(capacity, least_bytes, usual_end_bytes);
    const auto most_bytes = session.info().crosses_pcie ? capacity : capacity / 2;  // both ends in one memory
    auto size_bytes = usual_bytes;
    for (const auto message_bytes : session.options.sizes_bytes) {
        size_bytes =
            message_bytes <= most_bytes ? std::max(size_bytes, divide_up(message_bytes, MiB) * MiB) : size_bytes;
    }
    const bool uploads = results::spec_of(benchmark.name).family == results::Family::upload;
    const auto [from, to] = uploads ? std::pair(host_memory, device_memory) : std::pair(device_memory, host_memory);
    try {
        return {session, uploads, from, to, size_bytes};
    } catch (const gpu::OutOfMemory&) {
        if (size_bytes == usual_bytes) {
            throw;
        }
    }
    return {session, uploads, from, to, usual_bytes};  // the largest messages are then skipped
}

CopyTimer::CopyTimer(Session& session, bool uploads, Memory from, Memory to, std::uint64_t size_bytes)
    : session_(&session),
      uploads_(uploads),
      source_(session.device(), buffer_for_end(session, from, size_bytes)),
      destination_(session.device(), buffer_for_end(session, to, size_bytes)),
      key_(session.random_key()) {
    source_.fill(source_.all(), key_);
    destination_.fill(destination_.all(), key_ + 1);
}

Burst CopyTimer::next_burst(std::uint64_t message_bytes, std::uint64_t messages) {
    if (next_offset_bytes_ + message_bytes * messages > source().size_bytes()) {
        next_offset_bytes_ = 0;
    }
    const Burst burst{next_offset_bytes_, message_bytes, messages};
    next_offset_bytes_ = divide_up(burst.offset_bytes + burst.bytes(), burst_alignment_bytes) * burst_alignment_bytes;
    return burst;
}

results::Point CopyTimer::measure_size(const CopyMethod& method, std::uint64_t size_bytes, Effort effort,
                                       double target_ns) {
    if (size_bytes % 16 != 0) {
        throw Unsupported("messages need a multiple of 16 bytes");
    }
    if (size_bytes > source().size_bytes() && !effort.is_headline) {
        throw Unsupported(fmt::format("the device can hold at most {} MiB in one buffer of this memory",
                                      source().size_bytes() / MiB));
    }
    session_->sampler.wake();
    const auto burst_of = [&](std::uint64_t bytes) {
        return bytes < size_bytes ? next_burst(round_down(bytes, 16), 1) : next_burst(size_bytes, bytes / size_bytes);
    };
    double ns_per_byte = 0;
    const auto most_bytes = std::min(source().size_bytes(), size_bytes * method.most_messages);
    auto bytes = calibrate(target_ns, std::min(16 * size_bytes, 64 * KiB), most_bytes, [&](std::uint64_t amount) {
        const auto burst = burst_of(amount);
        const double taken_ns = method.move(burst);
        ns_per_byte = taken_ns / static_cast<double>(burst.bytes());
        return taken_ns * static_cast<double>(amount) / static_cast<double>(burst.bytes());
    });
    const bool fits = size_bytes <= source().size_bytes();
    if (bytes < size_bytes && fits && ns_per_byte * static_cast<double>(size_bytes) <= method.longest_message_ns) {
        bytes = size_bytes;
    } else if (bytes < size_bytes) {
        bytes = std::min({size_bytes, most_bytes, divide_up(4 * bytes, 4 * KiB) * 4 * KiB});
        smallest_split_bytes_ = std::min(size_bytes, smallest_split_bytes_.value_or(size_bytes));
    }

    // The destination is spoiled before each burst and checked after it: every word the first time, then markers.
    bool first = true;
    host::Seconds cpu_time{};
    double bytes_moved = 0;
    auto point = session_->sampler.sample(effort.by(method.worker), [&] {
        const auto burst = burst_of(bytes);
        const auto checked = std::exchange(first, false) ? all_words_of(burst) : marker_words_of(burst);
        destination_.fill(checked, key_ + 1);
        const auto cpu_before = host::process_cpu_time();
        const double taken_ns = method.move(burst);
        cpu_time += host::process_cpu_time() - cpu_before;
        destination_.verify(checked, key_);
        bytes_moved += static_cast<double>(burst.bytes());
        return std::vector{static_cast<double>(burst.bytes()) / taken_ns};
    });
    if (cpu_time.count() > 0) {  // some systems count CPU time in ticks longer than a whole point
        point.cpu_s_per_gib = results::rounded(cpu_time.count() * GiB / bytes_moved);
    }
    point.size_bytes = size_bytes;
    return point;
}

results::Point CopyTimer::measure_headline(const CopyMethod& method) {
    // On the fastest links a short burst is one message, whose start costs half a per cent.
    const bool coarse = session_->options.precision_percent >= coarse_precision_percent;
    return measure_size(method, headline_message_bytes, headline_effort, coarse ? 2.5e6 : 5e6);
}

std::vector<double> CopyTimer::best_rates(const std::vector<CopyMethod>& methods) {
    constexpr int rounds = 6;
    session_->sampler.wake();
    const auto time = [&](const CopyMethod& method, std::uint64_t blocks) {
        return method.move(next_burst(blocks * burst_alignment_bytes, 1));
    };
    const auto blocks = calibrate(3e6, 1, headline_message_bytes / burst_alignment_bytes,
                                  [&](std::uint64_t amount) { return time(methods.front(), amount); });
    std::vector<double> rates(methods.size());
    if (blocks * burst_alignment_bytes <= gpu::Queue::unbroken_copy_bytes) {
        return rates;
    }
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t each = 0; each < methods.size(); ++each) {
            rates[each] = std::max(rates[each],
                                   static_cast<double>(blocks * burst_alignment_bytes) / time(methods[each], blocks));
        }
    }
    return rates;
}

void CopyTimer::measure(const CopyMethod& method, results::Benchmark& out) {
    out.headline = measure_headline(method);
    out.peak_gb_per_s = out.headline->value;
    session_->sampler.sweep_sizes(out, smallest_message_bytes, [&](std::uint64_t size_bytes) {
        auto point = measure_size(method, size_bytes, curve_effort, 600e3);
        out.peak_gb_per_s = std::max(out.peak_gb_per_s, point.value);
        return point;
    });
    if (smallest_split_bytes_) {
        out.warnings.push_back(
            {"messages_split", fmt::format("From {} up, one copy would take too long or not fit, so it "
                                           "was timed in parts.",
                                           format_size(*smallest_split_bytes_))});
    }
}

}  // namespace slotbench::benchmarks
