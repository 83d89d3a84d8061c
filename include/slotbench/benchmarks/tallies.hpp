#pragma once

#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// Two sets of counters in VRAM that shaders add to (shared.h has their layout), and the host's copy of them.
class Tallies {
public:
    explicit Tallies(Session& session);

    [[nodiscard]] const gpu::Buffer& buffer() const { return counters_; }

    /// The first and the last step of a submission that counts.
    [[nodiscard]] gpu::Step clear() const;
    [[nodiscard]] gpu::Step fetch() const;

    [[nodiscard]] std::uint64_t total(std::uint32_t tally, std::uint32_t field) const;

private:
    gpu::Buffer counters_;
    gpu::Buffer copy_;
};

}  // namespace slotbench::benchmarks
