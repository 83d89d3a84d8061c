#include "slotbench/report/screens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/report/warnings.hpp"

namespace slotbench::report {
namespace {

/// A column of a curve's table. It is shown if any point has a cell for it.
struct NetColumn {
    const char* heading;
    std::string (*cell)(const results::Point& point, const results::NetCost& cost);
};

std::string net_cost_pair(std::optional<double> first, std::optional<double> second, std::string (*format)(double)) {
    const auto text = [&](std::optional<double> value) { return value ? format(*value) : "?"; };
    return first || second ? text(first) + " / " + text(second) : "";
}

std::string net_cost_text(double value) {
    return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

using NetPoint = const results::Point&;
using NetPointCost = const results::NetCost&;

constexpr std::array<NetColumn, 7> net_columns{{
    {"p99 / p99.9",
     [](NetPoint point, NetPointCost /*cost*/) {
         return point.percentiles ? net_cost_pair(point.percentiles->p99, point.percentiles->p99_9, format_value) : "";
     }},
    {"thread us/KiB",
     [](NetPoint /*point*/, NetPointCost cost) {
         return net_cost_pair(cost.sender_cpu_us_per_kib, cost.receiver_cpu_us_per_kib, net_cost_text);
     }},
    {"machine us/KiB",
     [](NetPoint point, NetPointCost cost) {
         return point.percentiles ? ""
                                  : net_cost_pair(cost.sender_system_cpu_us_per_kib,
                                                  cost.receiver_system_cpu_us_per_kib, net_cost_text);
     }},
    {"headers %",
     [](NetPoint /*point*/, NetPointCost cost) {
         return net_cost_pair(cost.header_percent_calculated, cost.header_percent_measured, net_cost_text);
     }},
    {"by DMA",
     [](NetPoint /*point*/, NetPointCost cost) {
         return net_cost_pair(cost.sender_dma_share, cost.receiver_dma_share, format_percent);
     }},
    {"frames lost",
     [](NetPoint /*point*/, NetPointCost cost) {
         return cost.frames_lost ? fmt::format("{} of {}", *cost.frames_lost, cost.frames_sent.value_or(0)) : "";
     }},
    {"each peer", [](NetPoint /*point*/,
                     NetPointCost cost) { return fmt::format("{:.3g}", fmt::join(cost.peers_gbit_per_s, " + ")); }},
}};

/// The curve, with the headline in its place if the curve lacks it.
std::vector<results::Point> net_points_of(const results::Benchmark& benchmark) {
    auto points = benchmark.points;
    if (benchmark.headline && std::ranges::find(points, *benchmark.headline) == points.end()) {
        points.push_back(*benchmark.headline);
        std::ranges::stable_sort(points, {}, &results::Point::size_bytes);
    }
    return points;
}

std::string net_curve_table(const Terminal& terminal, const results::Benchmark& benchmark) {
    const auto points = net_points_of(benchmark);
    std::vector<Row> rows{{"size", benchmark.unit}};
    for (const auto& point : points) {
        rows.push_back({point.size_bytes ? format_size(*point.size_bytes) : "unknown",
                        format_point(point, "") + (point.value ? "" : ": " + point.reason)});
    }
    for (const auto& column : net_columns) {
        Row cells{column.heading};
        for (const auto& point : points) {
            cells.push_back(column.cell(point, point.net.value_or(results::NetCost{})));
        }
        if (std::any_of(cells.begin() + 1, cells.end(), [](const std::string& cell) { return !cell.empty(); })) {
            for (std::size_t row = 0; row < rows.size(); ++row) {
                rows[row].push_back(cells[row]);
            }
        }
    }
    return points.empty() ? "" : terminal.table(rows, std::vector(rows.front().size(), Align::right), "    ");
}

std::string net_interface_lines(const Terminal& terminal, const results::NetInterface& used) {
    auto text = (used.name ? "interface " + *used.name + ", " : "") + "driver " + used.driver.value_or("unknown");
    text += used.mtu ? fmt::format(", MTU {}", *used.mtu) : "";
    text += used.same_server_as.empty() ? "" : ", the same server as " + used.same_server_as;
    text = terminal.paragraph(text, "  ");
    if (!used.pci_path.empty()) {
        Row addresses;
        std::ranges::transform(used.pci_path, std::back_inserter(addresses), &results::PciDevice::address);
        text +=
            terminal.paragraph(fmt::format("PCI path ({}): {}, link {}", used.attachment, fmt::join(addresses, " > "),
                                           results::format_link(used.pci_path.back().link)),
                               "  ");
    }
    if (const auto& ntb = used.ntb) {
        const auto setting = [](const auto& value) { return value ? fmt::format("{}", *value) : "unknown"; };
        text += terminal.paragraph(
            fmt::format("ntb_transport: use_dma {}, copy_bytes {}, transport_mtu {}", setting(ntb->use_dma),
                        setting(ntb->copy_bytes), setting(ntb->transport_mtu)),
            "  ");
    }
    return text;
}

std::string net_path_heading(const results::Benchmark& benchmark) {
    auto direction = benchmark.direction;
    std::ranges::replace(direction, '-', ' ');
    return printable(benchmark.path + ", " + direction);
}

std::string net_path_section(const Terminal& terminal, const results::Result& result, const std::string& heading) {
    std::string interface_lines;
    std::string curves;
    for (const auto& benchmark : result.benchmarks) {
        if (net_path_heading(benchmark) != heading) {
            continue;
        }
        if (interface_lines.empty() && benchmark.net_interface) {
            interface_lines = net_interface_lines(terminal, *benchmark.net_interface);
        }
        const auto fate = benchmark.headline ? "" : fmt::format(" {}: {}", name_of(benchmark.status), benchmark.reason);
        curves += terminal.paragraph(benchmark.name + fate, "  ") + net_curve_table(terminal, benchmark);
    }
    return "\n" + heading + "\n" + interface_lines + curves;
}

std::string net_headline_table(const Terminal& terminal, const results::Result& result, const Row& headings) {
    Row names{""};
    for (const auto& benchmark : result.benchmarks) {
        add_once(names, benchmark.name);
    }
    std::vector<Row> rows{names};
    for (const auto& heading : headings) {
        auto& row = rows.emplace_back(names.size());
        row.front() = heading;
        for (const auto& benchmark : result.benchmarks) {
            if (net_path_heading(benchmark) == heading) {
                row[std::ranges::find(names, benchmark.name) - names.begin()] =
                    benchmark.headline ? format_point(*benchmark.headline, benchmark.unit) +
                                             (result.doubt(benchmark) == nullptr ? "" : " (unreliable)")
                                       : std::string(name_of(benchmark.status));
            }
        }
    }
    return "\nHeadlines\n" + terminal.table(rows, {}, "  ");
}

}  // namespace

std::string net_summary(const Terminal& terminal, const results::Result& result) {
    Row headings;
    bool has_costs = false;
    for (const auto& benchmark : result.benchmarks) {
        add_once(headings, net_path_heading(benchmark));
        has_costs |= benchmark.headline && benchmark.headline->net;
    }
    std::string text;
    for (const auto& heading : headings) {
        text += net_path_section(terminal, result, heading);
    }
    if (has_costs) {
        text += "\n" + terminal.paragraph(
                           "CPU time is the sender's / the receiver's, for the thread and for its whole machine. "
                           "Headers are their share of the wire, calculated with no two messages in a frame / of the "
                           "bytes that the interface counted, which miss the headers that an offload adds. ± is half "
                           "the 95 % interval.");
    }
    return text + net_headline_table(terminal, result, headings) + terminal.warnings(warnings_of(result));
}

}  // namespace slotbench::report
