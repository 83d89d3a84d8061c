#include "slotbench/benchmarks/pattern_buffer.hpp"

#include <fmt/format.h>

#include <pattern.spv.h>

#include "shared.h"
#include "slotbench/benchmarks/sampling.hpp"

namespace slotbench::benchmarks {

PatternBuffer::PatternBuffer(Session& session, Place place, std::uint64_t size_bytes)
    : session_(&session),
      buffer_(session.allocate(place, size_bytes)),
      tallies_(session),
      filler_(session.pipelines(), {pattern_spv, shared::pattern_fills}, {&buffer_, &tallies_.buffer()}),
      checker_(session.pipelines(), {pattern_spv, shared::pattern_checks}, {&buffer_, &tallies_.buffer()}) {}

std::uint64_t PatternBuffer::run(const gpu::Kernel& kernel, Words words, std::uint32_t key) {
    std::uint64_t errors = 0;
    run_in_pieces(words.count, [&](std::uint64_t first, std::uint64_t count) {
        const shared::PatternArguments arguments{static_cast<std::uint32_t>(words.first + first * words.step_words),
                                                 static_cast<std::uint32_t>(count),
                                                 static_cast<std::uint32_t>(words.step_words), key};
        const auto workgroups = divide_up(count, shared::pattern_words_per_workgroup);
        const gpu::Step work = [&](VkCommandBuffer commands) { kernel.dispatch(commands, arguments, workgroups); };
        session_->compute().run({tallies_.clear(), work, tallies_.fetch()});
        if (tallies_.total(0, shared::tally_workgroups) != workgroups) {
            reject_work("the test pattern was not written or checked in full");
        }
        errors += tallies_.total(0, shared::tally_errors);
    });
    return errors;
}

void PatternBuffer::fill(Words words, std::uint32_t key) {
    run(filler_, words, key);
}

std::uint64_t PatternBuffer::count_errors(Words words, std::uint32_t key) {
    return run(checker_, words, key);
}

void PatternBuffer::verify(Words words, std::uint32_t key) {
    if (const auto errors = count_errors(words, key); errors != 0) {
        reject_work(fmt::format("{} of {} words did not hold the test pattern", errors, words.count));
    }
}

}  // namespace slotbench::benchmarks
