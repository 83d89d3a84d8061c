#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string_view>

#include "slotbench/gpu/work.hpp"
#include "stream.hpp"

namespace slotbench::gpu::cuda {

/// The kernels. Empty in a build without CUDA.
std::string_view kernels_ptx();

/// A card's primary context, with the kernels loaded. Releasing it frees its streams, events and kernels.
class Context : public std::enable_shared_from_this<Context> {
public:
    /// All who open a card share one, since a GPU runs the kernels of two contexts only in turn.
    /// Throws Error, with a clause that says why the card will not open.
    static std::shared_ptr<Context> of(int device);

    explicit Context(int device);

    /// Makes it the thread's current context, which every call on its memory and streams needs. Throws DeviceLost.
    void enter() const;

    /// Throws Unsupported for a kernel that CUDA cannot run.
    [[nodiscard]] FunctionHandle function_for(const Kernel& kernel, std::uint32_t variant) const;
    Stream& add_stream();
    /// Throws DeviceLost if the work fails or does not end.
    void finish(Stream& stream, bool promptly);

    /// Call it before freeing anything, since the driver then waits for all work, with no time limit.
    /// False if some of that work may never end: nothing must be freed then.
    [[nodiscard]] bool settle() noexcept;

    /// Lets this context reach the other's VRAM for as long as the answer is kept. Throws Unsupported.
    [[nodiscard]] std::shared_ptr<void> reach(Context& peer);

private:
    struct Retained {
        explicit Retained(int of_device);
        // NOLINTNEXTLINE(bugprone-exception-escape): cu() throws only at its first use, which was earlier
        ~Retained() { cu().release_context.attempt(device); }
        Retained(const Retained&) = delete;

        int device;
        ContextHandle handle = nullptr;
    };

    void abandon();

    Retained primary_;
    std::map<std::string, FunctionHandle> functions_;
    std::deque<Stream> streams_;
    std::map<const Context*, std::weak_ptr<void>> peers_;
    std::shared_ptr<Context> abandoned_;  ///< itself, once it must never be released
    bool lost_ = false;
};

}  // namespace slotbench::gpu::cuda
