#pragma once

#include <vector>

#include "cuda_entries.h"
#include "driver_api.hpp"

namespace slotbench::gpu::cuda {

/// A CUDA stream with a gate. Its context must be current in every call, and frees what it holds.
///
/// A stream starts each command as it arrives. The times between its events would then include the host's pace of
/// adding commands, and streams could not start together. So the first command is a kernel that spins until the host
/// sets a word in pinned memory.
///
/// Some driver calls wait for all work on the GPU, and adding a command waits once about a thousand are pending.
/// Behind a shut gate they would wait for ever, so the kernel gives up after a second, and says that it did.
class Stream {
public:
    explicit Stream(FunctionHandle wait_at_gate);

    [[nodiscard]] StreamHandle handle() const { return handle_; }
    void launch(FunctionHandle kernel, unsigned workgroups, unsigned threads, void** parameters) const;

    /// The stream must be idle.
    void shut_gate();
    void open_gate();
    /// CUDA cannot take back work that will never be started, so this lets it run.
    void break_gate();
    /// Whether the work ran without waiting for open_gate().
    [[nodiscard]] bool gate_gave_way() const { return gate_->gave_up != 0; }

    /// Gives `not_ready` if the work outlasts Queue::patience. `promptly` keeps the CPU busy, to see the end at once.
    [[nodiscard]] Status wait(bool promptly);

    void mark_time(std::size_t mark);
    [[nodiscard]] double ns_between(std::size_t mark, std::size_t later_mark) const;

private:
    FunctionHandle wait_at_gate_;
    StreamHandle handle_ = nullptr;
    volatile shared::Gate* gate_ = nullptr;
    Address gate_address_ = 0;
    std::vector<EventHandle> marks_;
    bool idle_ = true;
};

}  // namespace slotbench::gpu::cuda
