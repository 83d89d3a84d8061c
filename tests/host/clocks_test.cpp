#include "slotbench/host/clocks.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/memory.hpp"

namespace slotbench::host {
namespace {

TEST(Clocks, WorkCostsCpuTimeAndNoMoreThanPassed) {
    const Stopwatch watch;
    const auto thread_before = thread_cpu_time();
    const auto process_before = process_cpu_time();
    while (thread_cpu_time() - thread_before < Seconds(0.1)) {
        ASSERT_LT(watch.elapsed(), Seconds(60));
    }
    EXPECT_GT(process_cpu_time() - process_before, Seconds(0.05));
    EXPECT_GT(watch.elapsed(), Seconds(0.05));
}

TEST(Clocks, FreshPagesFault) {
    const auto before = page_faults();
    if (!before) {
        GTEST_SKIP() << "this system does not count page faults";
    }
    const Pages pages(4 * MiB);
    std::fill_n(pages.words(), MiB, 1);
    EXPECT_GT(page_faults(), before);
}

}  // namespace
}  // namespace slotbench::host
