#include "context.hpp"

#include <fmt/format.h>

#include "slotbench/base/text.hpp"

namespace slotbench::gpu::cuda {
namespace {

ModuleHandle load_kernels() {
    std::array<char, 1024> log{};
    std::array options{JitOption::error_log_buffer, JitOption::error_log_buffer_size_bytes};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    ModuleHandle module = nullptr;
    const auto status = cu().load_module.attempt(&module, kernels_ptx().data(), static_cast<unsigned>(options.size()),
                                                 options.data(), values.data());
    if (status == Status::jit_compiler_not_found) {
        throw Unavailable("the driver's PTX compiler (libnvidia-ptxjitcompiler) is missing. Reinstall NVIDIA's driver");
    }
    if (status != Status::success) {
        const auto first_line = trim(split(log.data(), '\n').front());
        throw Unavailable(
            fmt::format("the driver refused the PTX of slotbench's kernels ({}{}{}). Try a newer driver, or "
                        "--api vulkan",
                        status_name(status), first_line.empty() ? "" : ": ", first_line));
    }
    return module;
}

constexpr auto gate_function = "wait_at_gate";

}  // namespace

std::string_view kernels_ptx() {
    return {
#include "kernels.ptx.h"
    };
}

std::shared_ptr<Context> Context::of(int device) {
    static auto& contexts = *new std::map<int, std::weak_ptr<Context>>;  // never destroyed: it shows the abandoned
    auto context = contexts[device].lock();
    if (!context) {
        contexts[device] = context = std::make_shared<Context>(device);
    }
    context->enter();
    return context;
}

Context::Retained::Retained(int of_device) : device(of_device) {
    const auto status = cu().retain_context.attempt(&handle, device);
    // Older drivers call a GPU that is taken invalid.
    if ((status == Status::device_unavailable || status == Status::invalid_device) &&
        attribute_of(device, Attribute::compute_mode) == computemode_exclusive_process) {
        throw Unavailable(
            "it is in exclusive mode, and another process has it. Wait for that to end, or let programs share "
            "it with `nvidia-smi --compute-mode=DEFAULT`");
    }
    if (status == Status::out_of_memory) {
        throw Unavailable("too little of its VRAM is free. Close other programs that use it");
    }
    check(status, "cuDevicePrimaryCtxRetain");
}

Context::Context(int device) : primary_(device) {
    enter();
    // All are looked up now. The driver may load a kernel only then, and for that it waits for work behind a gate.
    auto* module = load_kernels();
#define ENTRY_NAME(kernel, variant) #kernel "_" #variant,
    for (const char* name : {SLOTBENCH_CUDA_ENTRIES(ENTRY_NAME) gate_function}) {
        cu().find_function(&functions_[name], module, name);
    }
#undef ENTRY_NAME
}

void Context::enter() const {
    if (lost_) {
        throw DeviceLost("the device was lost in earlier work. The system's log may say why.");
    }
    cu().set_context(primary_.handle);
}

FunctionHandle Context::function_for(const Kernel& kernel, std::uint32_t variant) const {
    // In the order of gpu::Kernel.
    constexpr std::array names{"Chase", "Copy", "Doorbell", "Loaded", "Pattern", "Read", "Tail", "WriteChain"};
    static_assert(names.size() == std::variant_size_v<Kernel>);
    const auto name = fmt::format("{}_{}", names.at(kernel.index()), variant);
    const auto found = functions_.find(name);
    return found != functions_.end() ? found->second : throw Unsupported("CUDA has no kernel " + name);
}

Stream& Context::add_stream() {
    enter();
    return streams_.emplace_back(functions_.at(gate_function));
}

void Context::finish(Stream& stream, bool promptly) {
    try {
        enter();
        const auto status = stream.wait(promptly);
        if (status != Status::success) {
            throw DeviceLost(status == Status::not_ready
                                 ? "the device did not finish its work in 10 s. The system's log may say why."
                                 : "the device was lost (" + status_name(status) + "). The system's log may say why.");
        }
    } catch (const Error& error) {
        lost_ = true;  // the work may still be running
        abandon();
        throw DeviceLost(error.what());
    }
}

void Context::abandon() {
    abandoned_ = weak_from_this().lock();
}

bool Context::settle() noexcept {
    try {
        for (auto& stream : streams_) {
            stream.break_gate();
        }
        for (auto& stream : streams_) {
            finish(stream, true);
        }
    } catch (const Error&) {
        // The device's next use will report the loss.
    }
    return !abandoned_;
}

std::shared_ptr<void> Context::reach(Context& peer) {
    if (auto access = peers_[&peer].lock(); access || &peer == this) {
        return access;
    }
    enter();
    int possible = 0;
    cu().can_access_peer(&possible, primary_.device, peer.primary_.device);
    const auto status =
        possible != 0 ? cu().enable_peer_access.attempt(peer.primary_.handle, 0) : Status::peer_access_unsupported;
    if (status == Status::peer_access_unsupported || status == Status::too_many_peers) {
        throw Unsupported("the driver allows no direct access between these GPUs");
    }
    check(status, "cuCtxEnablePeerAccess");
    // A GPU can have only eight peers at a time.
    std::shared_ptr<void> access(&peer, [this](Context* reached) {
        if (settle() && reached->settle() && cu().set_context.attempt(primary_.handle) == Status::success) {
            cu().disable_peer_access.attempt(reached->primary_.handle);
        } else {
            abandon();  // to free memory that both map, the driver would wait for both
            reached->abandon();
        }
    });
    peers_[&peer] = access;
    return access;
}

}  // namespace slotbench::gpu::cuda
