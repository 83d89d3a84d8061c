#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {
namespace {

/// Its process is suspended in the middle of the opening, as by Ctrl-Z or a scheduler.
class SuspendedDriver : public Driver {
public:
    [[nodiscard]] std::vector<DeviceInfo> devices() const override { return {}; }
    [[nodiscard]] host::Seconds patience_to_open() const override { return host::Seconds(3); }
    [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& /*info*/, const DeviceOptions& /*options*/) override {
        wall_clock().sleep(host::Seconds(0.1));
        std::raise(SIGSTOP);
        wall_clock().sleep(host::Seconds(0.1));
        return nullptr;
    }
};

TEST(OpenDevice, ASuspendedProcessDoesNotTakeItsDriverForHung) {
    DeviceInfo info;
    info.owner = std::make_shared<SuspendedDriver>();
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
        try {
            open_device(info, {});
            std::_Exit(0);
        } catch (const DeviceLost&) {
            std::_Exit(1);
        }
    }
    int status = 0;
    ASSERT_EQ(::waitpid(child, &status, WUNTRACED), child);
    ASSERT_TRUE(WIFSTOPPED(status));
    wall_clock().sleep(info.owner->patience_to_open() + host::Seconds(0.2));
    ::kill(child, SIGCONT);
    ASSERT_EQ(::waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace slotbench::gpu
