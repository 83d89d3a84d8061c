#include <gtest/gtest.h>

#include "slotbench/gpu/queue.hpp"

namespace slotbench::gpu {
namespace {

struct HandSetClock : Clock {
    [[nodiscard]] host::Seconds now() const override { return time; }
    host::Seconds time{};
};

class InstantQueue : public Queue {
public:
    explicit InstantQueue(const Clock& clock) : Queue(clock, {}, false) {}

private:
    void record(const Steps& /*steps*/, bool /*timed*/) override {}
    void submit() override {}
    void finish() override {}
    std::vector<double> step_times_ns(std::size_t /*steps*/) override { return {}; }
};

TEST(LongestSubmission, LeavesOutUntimedWorkAndStartsAfreshOnceTaken) {
    HandSetClock clock;
    InstantQueue queue(clock);
    auto counted = queue.prepare({});
    counted.start();
    clock.time += host::Seconds(2);
    counted.wait();

    auto untimed = queue.prepare({});
    untimed.start();
    clock.time += host::Seconds(5);
    untimed.wait_untimed();

    EXPECT_EQ(queue.idle_for().count(), 0);
    EXPECT_EQ(queue.take_longest_submission().count(), 2);
    EXPECT_EQ(queue.take_longest_submission().count(), 0);
}

}  // namespace
}  // namespace slotbench::gpu
