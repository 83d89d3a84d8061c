#pragma once

#include "chain_writer.hpp"
#include "chaser.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// A supply of chains on which every load is a miss: each is newly written, out of every cache, and walked once.
class MissChains {
public:
    /// Also finds how long a walk has to be.
    MissChains(Session& session, Memory memory);

    [[nodiscard]] const gpu::Buffer& buffer() const { return *buffer_; }
    Chaser& chaser() { return chaser_; }

    /// A walk that dwarfs the fixed cost of its dispatch, and about how long it takes.
    [[nodiscard]] std::uint64_t long_loads() const { return long_loads_; }
    [[nodiscard]] double long_walk_ns() const { return long_walk_ns_; }

    /// At least one and at most `most` chains of `loads` elements. They are good until the next call.
    std::vector<Chain> fresh_chains(std::uint64_t most, std::uint64_t loads);

    /// Loads the translations of the chain's pages, and the shader's code, on the core that will walk it.
    [[nodiscard]] gpu::Step warm_page_tables(const Chain& chain, std::uint32_t workgroup) const {
        return chaser_.step("page tables", {chain, 0, 0, shared::warm_page_tables, workgroup});
    }

private:
    Session* session_;
    std::unique_ptr<gpu::Buffer> buffer_;
    ChainWriter writer_;
    Chaser chaser_;
    std::uint64_t next_offset_bytes_ = 0;
    std::uint64_t long_loads_ = 0;
    double long_walk_ns_ = 0;
};

}  // namespace slotbench::benchmarks
