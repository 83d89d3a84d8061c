#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "shared.h"
#include "slotbench/results/benchmark.hpp"

// Work for a GPU, as plain data that any driver API can carry out.

namespace slotbench::gpu {

/// Memory that every queue of its device can use. It must outlive the work that names it.
class Buffer {
public:
    virtual ~Buffer() = default;
    [[nodiscard]] virtual std::uint64_t size_bytes() const = 0;
    /// Null where the CPU cannot reach the memory.
    [[nodiscard]] virtual std::uint32_t* words() const = 0;
    [[nodiscard]] virtual results::MemoryUse describe() const = 0;
    /// Copies the start of another buffer, of any device, to this one. The CPU must be able to reach both.
    virtual void copy_by_cpu(const Buffer& source, std::uint64_t bytes);
};

/// The type of the arguments says which kernel of shaders/ runs.
using Kernel =
    std::variant<shared::ChaseArguments, shared::CopyArguments, shared::DoorbellArguments, shared::LoadedArguments,
                 shared::PatternArguments, shared::ReadArguments, shared::TailArguments, shared::WriteChainArguments>;

struct Dispatch {
    Kernel kernel;
    std::vector<const Buffer*> buffers;  ///< at most four, in the order of the kernel's bindings
    std::uint64_t workgroups = 1;        ///< a driver may add some, which the kernel must pass over
    std::uint32_t variant = 0;           ///< the kernel's one compile-time constant
};

struct Copy {
    const Buffer* from;
    const Buffer* to;
    std::uint64_t size_bytes;
    std::uint64_t from_offset_bytes = 0;
    std::uint64_t to_offset_bytes = 0;
    bool as_image = false;  ///< where that helps; see Queue::enable_image_copies
};

/// Sets a whole buffer to zero.
struct Fill {
    const Buffer* buffer;
};

/// Keeps a dispatch from starting before the one ahead of it has finished its writes.
struct Barrier {};

using Command = std::variant<Dispatch, Copy, Fill, Barrier>;

/// Commands that may overlap. A step starts once the one before it has ended and its writes can be seen by all.
struct Step {
    std::string_view name;  ///< a literal, by which the step's time comes back
    std::vector<Command> commands;
};

using Steps = std::vector<Step>;

}  // namespace slotbench::gpu
