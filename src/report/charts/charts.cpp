#include "report/charts/charts.hpp"

#include <algorithm>
#include <array>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

/// In the order in which they are shown.
constexpr std::array<std::pair<std::string_view, std::string_view>, 23> benchmark_titles{{
    {"gpu-host-latency", "GPU latency to host memory"},
    {"gpu-host-bandwidth", "GPU read bandwidth from host memory"},
    {"net-stream", "TCP throughput"},
    {"loaded-latency", "Latency under load"},
    {"tail-latency", "Latency of single loads"},
    {"doorbell", "Round trip from CPU to GPU"},
    {"upload-dma", "Upload by the copy engine"},
    {"upload-shader", "Upload by a shader"},
    {"upload-cpu", "Upload by the CPU"},
    {"download-dma", "Download by the copy engine"},
    {"download-shader", "Download by a shader"},
    {"download-cpu", "Download by the CPU"},
    {"duplex-dma", "Both directions at once"},
    {"soak", "Transfer rate over time"},
    {"cpu-vram-latency", "CPU latency to VRAM"},
    {"cpu-host-latency", "CPU latency to host memory"},
    {"gpu-vram-latency", "GPU latency to VRAM"},
    {"gpu-vram-bandwidth", "GPU read bandwidth from VRAM"},
    {"net-raw", "Throughput in raw frames"},
    {"net-round-trip", "Request and reply"},
    {"ntb-perf", "Writes through the NTB"},
    {"ntb-perf-dma", "Writes through the NTB by DMA"},
    {"ntb-perf-cpu", "Writes through the NTB by the CPU"},
}};

auto title_entry(std::string_view benchmark) {
    return std::ranges::find_if(benchmark_titles, [&](const auto& entry) { return entry.first == benchmark; });
}

std::vector<std::string> benchmark_names(std::span<const Subject> subjects) {
    constexpr std::size_t most_names = 40;
    std::vector<std::string> names;
    for (const auto& subject : subjects) {
        for (const auto& figure : subject.pool->figures) {
            if (names.size() < most_names && std::ranges::count(names, figure.key.name) == 0) {
                names.push_back(figure.key.name);
            }
        }
    }
    std::ranges::stable_sort(names, {}, title_entry);
    return names;
}

}  // namespace

void Chart::credit(const analysis::Pool& pool) {
    constexpr std::size_t most_credits = 8;
    if (const auto& citation = pool.result().citation) {
        const auto gpu = analysis::gpu_model(pool.result());
        auto line = citation_text(*citation) + (gpu.empty() ? "" : " (" + gpu + ")");
        if (credits.size() < most_credits && std::ranges::count(credits, line) == 0) {
            credits.push_back(std::move(line));
        }
    }
}

Drawing Chart::drawn(double width) const {
    return std::visit([&](const auto& each) { return draw(each, width); }, plot);
}

std::string benchmark_title(const std::string& benchmark) {
    const auto* entry = title_entry(benchmark);
    return entry == benchmark_titles.end() ? benchmark : std::string(entry->second);
}

std::vector<const analysis::Group*> pointers_to(const analysis::Study& study) {
    std::vector<const analysis::Group*> groups;
    groups.reserve(study.size());
    for (const auto& group : study) {
        groups.push_back(&group);
    }
    return groups;
}

std::vector<Subject> subjects_of(Groups groups) {
    std::vector<Subject> subjects;
    for (const auto* group : groups) {
        for (const auto& pool : group->pools) {
            const auto& result = pool.result();
            const bool needs_label = result.device || group->pools.size() > 1;
            auto label = groups.size() > 1 ? group->title + (needs_label ? ": " : "") : "";
            subjects.push_back({&pool, label + (needs_label ? pool.label : "")});
        }
    }
    return subjects;
}

std::vector<Chart> charts_of(Groups groups) {
    const auto subjects = subjects_of(groups);
    std::vector<Chart> charts;
    const auto add = [&](std::optional<Chart> chart) {
        if (chart) {
            charts.push_back(std::move(*chart));
        }
    };
    add(slots_chart(groups));
    add(standing_chart(groups));
    for (const auto& name : benchmark_names(subjects)) {
        auto curves = benchmark_chart(subjects, name);
        add(curves ? std::move(curves) : headline_chart(subjects, name));
    }
    for (const char* family : {"upload", "download", "net"}) {
        add(cpu_time_chart(subjects, family));
    }
    add(probes_chart(subjects));
    add(path_chart(subjects));
    return charts;
}

}  // namespace slotbench::report
