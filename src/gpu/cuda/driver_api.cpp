#include "driver_api.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace slotbench::gpu::cuda {
namespace {

#ifdef _WIN32
constexpr auto library_name = "nvcuda.dll";
#else
constexpr auto library_name = "libcuda.so.1";
#endif

std::string why_driver_will_not_start(Status status) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible != nullptr && (status == Status::no_device || status == Status::invalid_device)) {
        return *visible == '\0' ? "CUDA_VISIBLE_DEVICES is set and empty, which hides every GPU. Unset it, or ask the "
                                  "job scheduler for a GPU"
                                : fmt::format(
                                      "the driver finds no GPU with CUDA_VISIBLE_DEVICES set to '{}'. Unset "
                                      "it, or hold it against `nvidia-smi -L`",
                                      visible);
    }
    switch (status) {
        case Status::no_device:
            return "NVIDIA's driver finds no GPU. See what `nvidia-smi` says; a container needs --gpus, and a GPU in "
                   "MIG mode needs an instance";
        case Status::stub_library:
            return fmt::format("{} is the CUDA toolkit's stub. Take its folder out of LD_LIBRARY_PATH", library_name);
        case Status::system_driver_mismatch:
            return fmt::format("{} and NVIDIA's kernel driver differ in version. Reboot if the driver was just updated",
                               library_name);
        case Status::compat_not_supported_on_device:
            return fmt::format("{} is from a cuda-compat package, which this GPU cannot use. Remove that package",
                               library_name);
        case Status::system_not_ready:
            return "the GPUs are not ready. On a board with NVSwitch, start nvidia-fabricmanager";
        default:
            return fmt::format("cuInit failed with {}. See what `nvidia-smi` and the system's log say",
                               status_name(status));
    }
}

}  // namespace

host::AnyFunction driver_function(const char* name) {
    static void* const library = host::open_library(library_name);
    if (library == nullptr) {
        throw Error(ExitCode::no_device,
                    fmt::format("{}, which comes with NVIDIA's driver, is not installed", library_name));
    }
    const auto function = host::find_function(library, name);
    if (function == nullptr) {
        throw Error(
            ExitCode::no_device,
            fmt::format("NVIDIA's driver is too old: {} has no {}. Install version 450 or later", library_name, name));
    }
    return function;
}

const DriverApi& cu() {
    static const DriverApi api;
    return api;
}

std::string status_name(Status status) {
    const char* name = nullptr;
    return cu().error_name.attempt(status, &name) == Status::success
               ? name
               : fmt::format("CUDA error {}", static_cast<int>(status));
}

void check(Status status, const char* call) {
    if (status != Status::success) {
        throw Error(ExitCode::failed, fmt::format("the driver failed {} with {}", call, status_name(status)));
    }
}

void start_driver() {
    if (const auto status = cu().init.attempt(0); status != Status::success) {
        throw Error(ExitCode::no_device, why_driver_will_not_start(status));
    }
}

int attribute_of(int device, Attribute attribute) {
    int value = 0;
    cu().device_attribute(&value, attribute, device);
    return value;
}

}  // namespace slotbench::gpu::cuda
