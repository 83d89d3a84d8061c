#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/published.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

const analysis::Figure* figure_at(const analysis::Pool& pool, const analysis::BenchmarkKey& key) {
    const auto found = std::ranges::find(pool.figures, key, &analysis::Figure::key);
    return found == pool.figures.end() ? nullptr : &*found;
}

std::string at_message_size(const results::Point& point) {
    return point.size_bytes ? " with " + format_size(*point.size_bytes) + " messages" : "";
}

std::string sweep_evidence(const analysis::Figure& stream) {
    constexpr double near_peak = 0.9;
    const auto curve = analysis::curve_of(stream);
    if (curve.size() < 2) {
        return fmt::format("{} is {}.", benchmark_label(stream.key), format_point(stream.point, stream.unit()));
    }
    const auto peak = std::ranges::max(curve, {}, &results::Point::value).value.value_or(0);
    const auto knee = std::ranges::find_if(curve, [&](const auto& point) { return point.value >= near_peak * peak; });
    return fmt::format("It carries {}{}. Its peak is {} {}, and it first comes within a tenth of that{}.",
                       format_point(curve.front(), stream.unit()), at_message_size(curve.front()), format_value(peak),
                       stream.unit(), at_message_size(*knee));
}

std::string cost_evidence(const results::Point& headline) {
    const auto cost = headline.net.value_or(results::NetCost{});
    std::string text;
    if (cost.sender_cpu_us_per_kib && cost.receiver_cpu_us_per_kib) {
        text += fmt::format(" Each KiB takes {} µs of the sender's CPU and {} µs of the receiver's.",
                            format_margin(*cost.sender_cpu_us_per_kib), format_margin(*cost.receiver_cpu_us_per_kib));
    }
    if (cost.header_percent_calculated) {  // the interface's counters miss the headers that an offload adds
        text += fmt::format(" By calculation, headers are {} of the wire if no two messages share a frame.",
                            format_percent(*cost.header_percent_calculated / 100));
    }
    if (cost.sender_dma_share) {
        text += fmt::format(" DMA moved {} of the frames sent.", format_percent(*cost.sender_dma_share));
    }
    return text;
}

Finding throughput_finding(const analysis::Pool& pool, const analysis::Figure& stream) {
    auto statement = fmt::format("{} carries {}{}", stream.key.path.empty() ? "TCP" : stream.key.path,
                                 figure_text(stream), at_message_size(stream.point));
    const auto* loopback = figure_at(pool, {stream.key.name, "loopback", stream.key.direction});
    if (loopback != nullptr && loopback != &stream && loopback->unit() == stream.unit()) {
        statement += fmt::format(", {} of loopback's rate", format_percent(stream.value / loopback->value));
    }
    return {"net_throughput", statement + ".", sweep_evidence(stream) + cost_evidence(stream.point)};
}

std::optional<double> cpu_at_both_ends(const analysis::Figure* figure) {
    const auto cost = figure == nullptr ? std::nullopt : figure->point.net;
    if (!cost || !(cost->sender_cpu_us_per_kib > 0.0) || !(cost->receiver_cpu_us_per_kib > 0.0)) {
        return std::nullopt;
    }
    return cost->sender_cpu_us_per_kib.value_or(0) + cost->receiver_cpu_us_per_kib.value_or(0);
}

std::optional<Finding> raw_frames_finding(const analysis::Pool& pool, const analysis::Figure& stream) {
    const auto* raw = figure_at(pool, {"net-raw", stream.key.path, stream.key.direction});
    const auto with_tcp = cpu_at_both_ends(&stream);
    const auto without = cpu_at_both_ends(raw);
    if (raw == nullptr || !with_tcp || !without) {
        return std::nullopt;
    }
    return Finding{
        "net_raw",
        fmt::format("Without TCP/IP, {} takes about {} times the CPU time for each KiB.", stream.key.path,
                    format_margin(*without / *with_tcp)),
        fmt::format("Raw frames carry {} for {} µs per KiB at both ends together; TCP carries {} for {} µs.",
                    figure_text(*raw), format_margin(*without), figure_text(stream), format_margin(*with_tcp))};
}

std::optional<Finding> history_finding(const analysis::Figure& stream) {
    std::vector<std::string> systems;
    double fastest = 0;
    for (const auto& group : analysis::published_study()) {
        const auto* published = group.pools.front().find(stream.key.name);
        if (published != nullptr && published->unit() == stream.unit() &&
            published->point.size_bytes == stream.point.size_bytes) {
            systems.push_back(group.title + ": " + figure_text(*published));
            fastest = std::max(fastest, published->value);
        }
    }
    if (systems.empty()) {
        return std::nullopt;
    }
    return Finding{"standing",
                   fmt::format("{} runs at about {} times the rate of the faster of IDT's PCIe interconnects.",
                               stream.key.path, format_margin(stream.value / fastest)),
                   fmt::format("Historical figures, published for x4 links{}. {}.", at_message_size(stream.point),
                               fmt::join(systems, "; "))};
}

}  // namespace

Findings net_findings(const analysis::Pool& pool) {
    constexpr std::size_t most_paths = 6;
    std::vector<const analysis::Figure*> streams;
    for (const auto& figure : pool.figures) {
        if (figure.key.name == "net-stream" && !figure.published && streams.size() < most_paths) {
            streams.push_back(&figure);
        }
    }
    const auto is_peer = [](const analysis::Figure* figure) { return figure->key.path != "loopback"; };
    std::stable_partition(streams.begin(), streams.end(), is_peer);
    Findings findings;
    for (const auto* stream : streams) {
        findings.push_back(throughput_finding(pool, *stream));
        if (const auto raw = raw_frames_finding(pool, *stream)) {
            findings.push_back(*raw);
        }
    }
    if (const auto history = !streams.empty() && is_peer(streams[0]) ? history_finding(*streams[0]) : std::nullopt) {
        findings.push_back(*history);
    }
    return findings;
}

}  // namespace slotbench::report
