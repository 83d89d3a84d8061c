#include "slotbench/host/numa.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

TEST(Numa, AMachineWithoutNodesHasOne) {
    const testing::TemporaryFolder sysfs;
    const auto nodes = numa_nodes(sysfs.path());
    ASSERT_EQ(nodes.size(), 1U);
    EXPECT_EQ(nodes[0].cpus, allowed_cpus());
}

TEST(Numa, NodesHoldOnlyTheAllowedCpus) {
    const testing::TemporaryFolder sysfs;
    sysfs.write("devices/system/node/node2/cpulist", "0-8191\n");
    sysfs.write("devices/system/node/node10/cpulist", "9000-9003,9008\n");
    sysfs.write("devices/system/node/has_memory", "0,3-10\n");
    const int cpu = allowed_cpus().back();
    const ThreadPin pin(cpu);
    const auto nodes = numa_nodes(sysfs.path());
    ASSERT_EQ(nodes.size(), 2U);
    EXPECT_EQ(std::tuple(nodes[0].id, nodes[0].cpus, nodes[0].has_memory), std::tuple(2, std::vector{cpu}, false));
    EXPECT_EQ(std::tuple(nodes[1].id, nodes[1].cpus.size(), nodes[1].has_memory), std::tuple(10, 0U, true));
}

TEST(Numa, BindingIsUndoneAndCanBeRepeated) {
    const auto before = allowed_cpus();
    for (const int cpu : {before.front(), before.back()}) {
        const NumaBinding binding({numa_nodes().front().id, {cpu}});
        EXPECT_TRUE(binding.cpus_bound());
        EXPECT_EQ(allowed_cpus(), std::vector{cpu});
        EXPECT_EQ(current_cpu(), cpu);
    }
    EXPECT_EQ(allowed_cpus(), before);
}

TEST(Numa, ANodeOutOfReachChangesNothing) {
    const auto before = allowed_cpus();
    for (const int id : {1000, 5000, -1}) {
        const NumaBinding binding({id, {8000}});
        EXPECT_FALSE(binding.cpus_bound() || binding.memory_bound());
        EXPECT_EQ(allowed_cpus(), before);
    }
}

TEST(Numa, TouchedPagesLieOnTheBoundNode) {
    EXPECT_EQ(node_of_pages(nullptr, 4096), std::nullopt);
    const auto nodes = numa_nodes();
    const auto node = std::ranges::find_if(nodes, &NumaNode::has_memory);
    ASSERT_NE(node, nodes.end());
    const NumaBinding binding(*node);
    const std::vector<char> pages(1 << 20, 1);
    const auto found = node_of_pages(pages.data(), pages.size());
    if (!found) {
        GTEST_SKIP() << "this system does not say where pages are";
    }
    EXPECT_EQ(found, node->id);
}

}  // namespace
}  // namespace slotbench::host
