#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/results/json.hpp"
#include "slotbench/stats/estimate.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

using results::Severity;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::UnorderedElementsAre;

std::vector<std::string> names_with(const results::Result& result, const std::string& code, Severity severity) {
    std::vector<std::string> names;
    const auto verdict = judged(result);
    for (const auto& benchmark : verdict.benchmarks) {
        for (const auto& warning : benchmark.warnings) {
            if (warning.code == code && warning.severity == severity) {
                names.push_back(benchmark.name);
            }
        }
    }
    return names;
}

results::Result shader_upload(const results::OtherUse& use, const results::GpuClocks& clocks = {}) {
    return {.device = results::Device{.crosses_pcie = true},
            .benchmarks = {{.name = "upload-shader",
                            .headline = results::Point{.value = 20},
                            .queue = results::QueueUse{},
                            .gpu_clocks = clocks}},
            .other_use = use};
}

TEST(BusyRules, UtilizationCountsOnlyIfHighAndSomeoneCouldBeBehindIt) {
    const auto is_busy = [](double percent, std::optional<std::uint32_t> processes) {
        return !names_with(shader_upload({.utilization_percent = percent, .processes = processes}), "gpu_busy",
                           Severity::unreliable)
                    .empty();
    };
    EXPECT_TRUE(is_busy(99, 1));
    EXPECT_TRUE(is_busy(99, std::nullopt));
    EXPECT_FALSE(is_busy(40, 12));
    EXPECT_FALSE(is_busy(100, 0));
}

TEST(BusyRules, LightTrafficSpoilsTheTailAndNotTheCopies) {
    const auto between_looks = [](const char* name, double typical_ns) {
        results::Benchmark benchmark{.name = name, .headline = results::Point{.value = 50}};
        benchmark.activity = {{typical_ns, 1097}, {typical_ns, 1097}};
        return benchmark;
    };
    // As on an H100 whose host had other guests.
    const results::Result result{
        .device = results::Device{.crosses_pcie = true},
        .benchmarks = {between_looks("gpu-host-latency", 1226), between_looks("upload-dma", 1480),
                       between_looks("tail-latency", 1480)}};
    EXPECT_THAT(names_with(result, "gpu_busy", Severity::unreliable), UnorderedElementsAre("tail-latency"));
}

TEST(BusyRules, OneIdleClockIsAWarningAndACardAtItsPowerLimitIsNotIdle) {
    EXPECT_THAT(names_with(shader_upload({}, {2400, 2500, 96, 1000}), "idle_clocks", Severity::warning),
                UnorderedElementsAre("upload-shader"));
    EXPECT_THAT(judged(shader_upload({}, {585, 1590, 5000, 5001})).benchmarks[0].warnings, IsEmpty());
}

/// These runs on an H200 predate the looks. Their single loads and their chases in VRAM hold the same evidence.
class RealH200 : public ::testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(folder_)) {
            GTEST_SKIP() << "the readings in ../shared are absent";
        }
    }

    [[nodiscard]] results::Result run(const char* name) const {
        std::stringstream text;
        text << std::ifstream(folder_ / name).rdbuf();
        auto result = std::get<results::Result>(results::parse_saved_file(text.str()));
        const auto& tail = *result.measured("tail-latency");
        const auto& chases = result.measured("gpu-vram-latency")->headline->samples;
        results::Activity seen{tail.percentiles->p50, {}, 1 - stats::median(chases) / stats::mean(chases)};
        std::uint64_t loads = 0;
        for (const auto& bin : tail.histogram) {
            loads += bin.count;
        }
        auto bin = tail.histogram.begin();
        for (std::uint64_t faster = 0; faster < loads / 500; faster += bin++->count) {
            seen.fastest_load_ns = bin->low;
        }
        for (auto& benchmark : result.benchmarks) {
            benchmark.activity = {seen};
        }
        return result;
    }

private:
    std::filesystem::path folder_ = SLOTBENCH_SOURCE_DIR "/../shared/cases/busy-h200";
};

TEST_F(RealH200, IdleRaisesNothing) {
    EXPECT_THAT(names_with(run("idle.json"), "gpu_busy", Severity::unreliable), IsEmpty());
    EXPECT_THAT(names_with(run("idle.json"), "gpu_busy", Severity::warning), IsEmpty());
}

TEST_F(RealH200, BesideMatrixWorkTheFiguresThatHeldAreOnlyWarnedOf) {
    EXPECT_THAT(names_with(run("beside-matmul.json"), "gpu_busy", Severity::warning),
                UnorderedElementsAre("cpu-host-latency", "upload-dma", "download-dma", "duplex-dma", "upload-cpu",
                                     "download-cpu", "tail-latency"));
    EXPECT_THAT(names_with(run("beside-matmul.json"), "gpu_busy", Severity::unreliable),
                IsSupersetOf({"gpu-vram-latency", "cpu-vram-latency", "gpu-host-bandwidth", "upload-shader"}));
}

TEST_F(RealH200, BesideUploadsOnlyWhatStaysOffTheLinkHolds) {
    EXPECT_THAT(
        names_with(run("beside-uploads.json"), "gpu_busy", Severity::warning),
        UnorderedElementsAre("gpu-vram-latency", "cpu-host-latency", "gpu-host-bandwidth", "gpu-vram-bandwidth"));
    EXPECT_THAT(names_with(run("beside-uploads.json"), "gpu_busy", Severity::unreliable),
                IsSupersetOf({"gpu-host-latency", "upload-dma"}));
}

}  // namespace
}  // namespace slotbench::analysis
