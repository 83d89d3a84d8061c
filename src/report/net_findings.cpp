#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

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

double cpu_at_both_ends(const analysis::Figure& figure) {
    const auto cost = figure.point.net.value_or(results::NetCost{});
    return cost.sender_cpu_us_per_kib.value_or(0) + cost.receiver_cpu_us_per_kib.value_or(0);
}

}  // namespace

Finding net_finding(const analysis::Finding& finding) {
    const auto& figure = *finding.figures.front();
    const auto& beside = *finding.figures.back();  // loopback for a peer, or TCP for raw frames
    if (finding.topic == analysis::Topic::net_throughput) {
        return {
            "net_throughput",
            fmt::format(
                "{} carries {}{}{}.", figure.key.path.empty() ? "TCP" : figure.key.path, figure_text(figure),
                at_message_size(figure.point),
                &beside == &figure ? "" : ", " + format_percent(figure.value / beside.value) + " of loopback's rate"),
            sweep_evidence(figure) + cost_evidence(figure.point)};
    }
    if (finding.topic == analysis::Topic::net_raw) {
        const double without = cpu_at_both_ends(figure);
        const double with_tcp = cpu_at_both_ends(beside);
        return {"net_raw",
                fmt::format("Without TCP/IP, {} takes about {} times the CPU time for each KiB.", figure.key.path,
                            format_margin(without / with_tcp)),
                fmt::format("Raw frames carry {} for {} µs per KiB at both ends together; TCP carries {} for {} µs.",
                            figure_text(figure), format_margin(without), figure_text(beside), format_margin(with_tcp))};
    }
    std::string systems;
    for (const auto& rival : finding.rivals) {
        systems += (systems.empty() ? "" : "; ") + rival.source->title + ": " + figure_text(*rival.figure);
    }
    return {"standing",
            fmt::format("{} runs at about {} times the rate of the faster of IDT's PCIe interconnects.",
                        figure.key.path, format_margin(figure.value / finding.rivals.back().value)),
            fmt::format("Historical figures, published for x4 links{}. {}.", at_message_size(figure.point), systems)};
}

}  // namespace slotbench::report
