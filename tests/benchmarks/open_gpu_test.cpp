#include <gtest/gtest.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"

namespace slotbench::benchmarks {
namespace {

/// Throws `Failure` whenever it is given work.
template <class Failure>
class FailingGpu : public gpu::Device, private gpu::Queue {
public:
    explicit FailingGpu(const gpu::DeviceInfo& listed) : Device(listed), Queue(gpu::wall_clock(), {}, false) {}

    [[nodiscard]] std::uint64_t capacity_bytes(gpu::Memory /*memory*/) const override { return GiB; }
    [[nodiscard]] std::unique_ptr<gpu::Buffer> allocate(gpu::Memory /*memory*/, std::uint64_t /*size_bytes*/) override {
        return nullptr;
    }
    gpu::Queue& compute() override { return *this; }
    std::vector<gpu::Queue*> copy_queues() override { return {}; }

private:
    void record(const gpu::Steps& /*steps*/, bool /*timed*/) override {}
    void submit() override { throw Failure("the submission failed"); }
    void finish() override {}
    std::vector<double> step_times_ns(std::size_t /*steps*/) override { return {}; }
};

template <class Failure>
bool answers_after() {
    struct FailingDriver : gpu::Driver {
        [[nodiscard]] std::vector<gpu::DeviceInfo> devices() const override { return {}; }
        [[nodiscard]] std::unique_ptr<gpu::Device> open(const gpu::DeviceInfo& listed,
                                                        const gpu::DeviceOptions& /*options*/) override {
            return std::make_unique<FailingGpu<Failure>>(listed);
        }
    };
    gpu::DeviceInfo info;
    info.owner = std::make_shared<FailingDriver>();
    return OpenGpu(info, std::nullopt, 1).answers();
}

TEST(GpuBesideOthers, OnlyALostOneDoesNotAnswer) {
    EXPECT_FALSE(answers_after<gpu::DeviceLost>());
    EXPECT_TRUE(answers_after<gpu::OutOfMemory>());
}

}  // namespace
}  // namespace slotbench::benchmarks
