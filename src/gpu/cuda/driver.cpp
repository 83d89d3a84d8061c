#include "driver.hpp"

#include <fmt/format.h>

#include "../uuid.hpp"
#include "buffer.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/pci.hpp"

namespace slotbench::gpu::cuda {
namespace {

std::string why_unusable(int device) {
    if (kernels_ptx().empty()) {
        return "this slotbench was built without clang, and so without CUDA. Install clang and build it again";
    }
    if (host::environment_variable("CUDA_LAUNCH_BLOCKING") == "1") {
        return "CUDA_LAUNCH_BLOCKING is set, and no work can be timed with it. Unset it";
    }
    if (attribute_of(device, Attribute::compute_capability_major) < 5) {
        return "its compute capability is below 5.0";
    }
    if (attribute_of(device, Attribute::unified_addressing) == 0) {
        return "it has no unified addressing";
    }
    if (attribute_of(device, Attribute::compute_mode) == computemode_prohibited) {
        return "its compute mode is Prohibited, which `nvidia-smi --compute-mode=DEFAULT` changes";
    }
    return {};
}

DeviceInfo describe_device(int device) {
    const auto text_from = [&](const Call<char*, int, int>& call) {
        std::array<char, 256> text{};
        call(text.data(), static_cast<int>(text.size() - 1), device);
        return std::string(text.data());
    };
    int version = 0;
    cu().driver_version(&version);
    std::size_t vram_bytes = 0;
    cu().device_memory(&vram_bytes, device);
    Uuid uuid{};
    cu().device_uuid(&uuid, device);

    DeviceInfo info;
    info.api = Api::cuda;
    info.name = text_from(cu().device_name);
    info.driver = fmt::format("NVIDIA, CUDA {}.{}", version / 1000, version % 1000 / 10);
    info.gpu_uuid = format_uuid(uuid);
    info.crosses_pcie = attribute_of(device, Attribute::integrated) == 0;
    info.type = info.crosses_pcie ? results::DeviceType::discrete : results::DeviceType::integrated;
    if (const auto address = results::parse_pci_address(text_from(cu().device_address)); address && info.crosses_pcie) {
        info.address = results::format_pci_address(*address);
    }
    info.vram_bytes = vram_bytes;
    info.has_shader_clock = true;
    info.unusable_because = why_unusable(device);
    const auto host_bytes = host::available_memory_bytes().value_or(0);
    for (const auto kind : {MemoryKind::vram, MemoryKind::pinned, MemoryKind::pinned_write_combined}) {
        const auto use = describe_kind(kind);
        info.memory_types.push_back({use.heap, kind == MemoryKind::vram ? vram_bytes : host_bytes, use.flags});
    }
    return info;
}

class CudaDriver : public Driver {
public:
    CudaDriver() {
        start_driver();
        int count = 0;
        cu().device_count(&count);
        for (int ordinal = 0; ordinal < count; ++ordinal) {
            cu().device(&handles_.emplace_back(), ordinal);
            devices_.push_back(describe_device(handles_.back()));
        }
        if (devices_.empty()) {
            throw Error(ExitCode::no_device, "NVIDIA's driver lists no GPU");
        }
    }

    [[nodiscard]] std::vector<DeviceInfo> devices() const override { return devices_; }

    [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& info, const DeviceOptions& options) override {
        if (const auto type = options.host_memory_type; type && type != 1U && type != 2U) {
            throw Error(ExitCode::bad_input,
                        fmt::format("memory type {} will not do: CUDA's host memory is type 1 (cached) or 2 "
                                    "(write-combined).",
                                    *type));
        }
        const auto sentence = [&](std::string_view cause) {
            return fmt::format("{} would not open through CUDA: {}{}", info.name, cause,
                               cause.ends_with('.') ? "" : ".");
        };
        try {
            return open_cuda_device(info, handles_.at(info.index_in_driver), options);
        } catch (const Unavailable& cause) {
            throw Unavailable(sentence(cause.what()));
        } catch (const Error& cause) {
            throw Error(ExitCode::no_device, sentence(cause.what()));
        }
    }

private:
    std::vector<int> handles_;
    std::vector<DeviceInfo> devices_;
};

}  // namespace

std::shared_ptr<Driver> open_driver() {
    try {
        return std::make_shared<CudaDriver>();
    } catch (const Error& error) {
        throw Error(ExitCode::no_device, fmt::format("CUDA cannot be used: {}.", error.what()));
    }
}

}  // namespace slotbench::gpu::cuda
