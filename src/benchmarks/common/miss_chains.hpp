#pragma once

#include "chain_writer.hpp"
#include "chaser.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// A supply of chains on which every load is a miss: each is newly written, out of every cache, and walked once.
class MissChains {
public:
    static constexpr std::uint64_t usual_most_loads = 8192;

    /// Also finds how long a walk has to be.
    MissChains(Session& session, Memory memory, std::uint64_t most_loads = usual_most_loads);

    [[nodiscard]] const gpu::Buffer& buffer() const { return *buffer_; }
    Chaser& chaser() { return chaser_; }

    /// A walk that dwarfs the fixed cost of its dispatch, and about how long it takes.
    [[nodiscard]] std::uint64_t long_loads() const { return long_loads_; }
    [[nodiscard]] double long_walk_ns() const { return long_walk_ns_; }
    [[nodiscard]] std::uint64_t short_loads() const { return short_walk_for(long_loads_); }

    /// For at least one and at most `most` new chains: a step that loads the translations of the chain's pages, then a
    /// short and a long walk by `make_step`, all on one core. That is another core each time, unless one is named.
    gpu::Steps fresh_pairs(std::uint64_t most, const std::function<gpu::Step(std::string_view, const Walk&)>& make_step,
                           std::optional<std::uint32_t> workgroup = std::nullopt);

private:
    std::vector<Chain> fresh_chains(std::uint64_t most, std::uint64_t loads);
    [[nodiscard]] gpu::Step warm_page_tables(const Chain& chain, std::uint32_t workgroup) const {
        return chaser_.step(page_tables_step, {chain, 0, 0, shared::warm_page_tables, workgroup});
    }

    Session* session_;
    std::unique_ptr<gpu::Buffer> buffer_;
    ChainWriter writer_;
    Chaser chaser_;
    std::uint64_t next_offset_bytes_ = 0;
    std::uint64_t long_loads_ = 0;
    double long_walk_ns_ = 0;
};

}  // namespace slotbench::benchmarks
