#include <algorithm>
#include <cstring>
#include <future>
#include <thread>

#include "slotbench/base/sizes.hpp"
#include "slotbench/gpu/work.hpp"

namespace slotbench::gpu {

// One core copies about 10 GB/s, which is less than a link carries, so a large copy is split among several.
void Buffer::copy_by_cpu(const Buffer& source, std::uint64_t bytes) {
    const auto threads = std::clamp<std::uint64_t>(
        std::min<std::uint64_t>(bytes / (2 * MiB), std::thread::hardware_concurrency() / 2), 1, 6);
    const auto part_words = divide_up(bytes / 4, threads);
    const auto copy_part = [&, to = words(), from = source.words()](std::uint64_t first) {
        std::memcpy(to + first, from + first, 4 * std::min(part_words, bytes / 4 - first));
    };
    std::vector<std::future<void>> helpers;  // each waits as it is destroyed
    for (std::uint64_t part = 1; part < threads; ++part) {
        helpers.push_back(std::async(std::launch::async, copy_part, part * part_words));
    }
    copy_part(0);
}

}  // namespace slotbench::gpu
