#include "slotbench/gpu/device.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <thread>

#include "slotbench/host/process.hpp"

namespace slotbench::gpu {
namespace {

std::atomic<bool> opener_left_behind = false;

}  // namespace

std::vector<Queue*> Device::all_queues() {
    auto queues = copy_queues();
    queues.push_back(&compute());
    return queues;
}

// No API's call to open a device has a time limit, so it is made on a thread that can be left behind.
std::unique_ptr<Device> open_device(const DeviceInfo& info, const DeviceOptions& options) {
    std::packaged_task open([info, options] { return info.owner->open(info, options); });
    auto device = open.get_future();
    std::thread opener(std::move(open));
    const auto patience = info.owner->patience_to_open();
    // Time is counted a moment at a time, so that a job that was suspended does not take its driver for hung.
    constexpr host::Seconds moment{0.5};
    for (auto waited = moment; device.wait_for(moment) == std::future_status::timeout; waited += moment) {
        if (waited >= patience || host::stop_request()) {
            opener.detach();
            opener_left_behind = true;
            host::throw_if_stopped();
            throw DeviceLost(fmt::format("the driver did not open {} in {:g} s. The system's log may say why.",
                                         info.name, patience.count()));
        }
    }
    opener.join();
    return device.get();
}

bool a_driver_is_stuck() {
    return opener_left_behind;
}

}  // namespace slotbench::gpu
