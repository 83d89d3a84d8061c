#include "pattern_buffer.hpp"

#include <fmt/format.h>

namespace slotbench::benchmarks {

PatternBuffer::PatternBuffer(gpu::Device& device, std::shared_ptr<gpu::Buffer> buffer)
    : device_(&device), buffer_(std::move(buffer)), tallies_(device) {
    device.load_kernel(shared::PatternArguments{}, shared::pattern_fills);
    device.load_kernel(shared::PatternArguments{}, shared::pattern_checks);
}

std::uint64_t PatternBuffer::run(std::uint32_t task, Words words, std::uint32_t key) {
    std::uint64_t errors = 0;
    run_in_pieces(device_->clock(), words.count, [&](std::uint64_t first, std::uint64_t count) {
        const shared::PatternArguments arguments{static_cast<std::uint32_t>(words.first + first * words.step_words),
                                                 static_cast<std::uint32_t>(count),
                                                 static_cast<std::uint32_t>(words.step_words), key};
        const auto workgroups = divide_up(count, shared::pattern_words_per_workgroup);
        const gpu::Dispatch dispatch{arguments, {buffer_.get(), tallies_.buffer()}, workgroups, task};
        device_->compute().run(
            tallies_.around({{task == shared::pattern_fills ? "fill pattern" : "check pattern", {dispatch}}}));
        const auto tally = tallies_.take().front();
        if (tally.workgroups != workgroups) {
            reject_work("the test pattern was not written or checked in full");
        }
        errors += tally.errors;
    });
    return errors;
}

void PatternBuffer::fill(Words words, std::uint32_t key) {
    run(shared::pattern_fills, words, key);
}

std::uint64_t PatternBuffer::count_errors(Words words, std::uint32_t key) {
    return run(shared::pattern_checks, words, key);
}

void PatternBuffer::verify(Words words, std::uint32_t key) {
    if (const auto errors = count_errors(words, key); errors != 0) {
        reject_work(fmt::format("{} of {} words did not hold the test pattern", errors, words.count));
    }
}

}  // namespace slotbench::benchmarks
