#pragma once

#include "tallies.hpp"

namespace slotbench::benchmarks {

/// `count` words of a buffer, `step_words` apart.
struct Words {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t step_words = 1;
};

/// A buffer that the GPU can fill with the test pattern and check against it.
class PatternBuffer {
public:
    PatternBuffer(gpu::Device& device, std::shared_ptr<gpu::Buffer> buffer);
    PatternBuffer(gpu::Device& device, Memory memory, std::uint64_t size_bytes)
        : PatternBuffer(device, allocate(device, memory, size_bytes)) {}

    [[nodiscard]] const gpu::Buffer& buffer() const { return *buffer_; }
    [[nodiscard]] Words all() const { return {0, buffer_->size_bytes() / 4}; }

    void fill(Words words, std::uint32_t key);
    std::uint64_t count_errors(Words words, std::uint32_t key);
    /// Throws unless all the words hold the pattern.
    void verify(Words words, std::uint32_t key);

private:
    std::uint64_t run(std::uint32_t task, Words words, std::uint32_t key);

    gpu::Device* device_;
    std::shared_ptr<gpu::Buffer> buffer_;
    Tallies tallies_;
};

}  // namespace slotbench::benchmarks
