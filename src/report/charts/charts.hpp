#pragma once

#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "report/charts/draw/plots.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::report {

/// A chart's place on the page. Those that only repeat a table are drawn on request.
enum class Prominence { lead, main, diagram, detail, on_request };

struct Chart {
    std::string name;  ///< for --chart
    std::string title;
    std::string caption;
    Prominence prominence = Prominence::detail;
    std::variant<BarPlot, CurvePlot, std::vector<CurvePlot>, std::vector<Route>> plot;
    std::vector<std::string> credits;     ///< a chart travels without its page, so it names its sources itself
    std::vector<std::string> benchmarks;  ///< those drawn, whose warnings go with it

    /// Notes that the chart shows this benchmark of the pool, and credits the pool's author if it has one.
    void credit(const analysis::Pool& pool, std::string_view benchmark);
    /// Whether the results lacked what it shows.
    [[nodiscard]] bool empty() const;
    [[nodiscard]] Drawing drawn(double width, double extra_height = 0) const;
};

using Groups = std::span<const analysis::Group>;

/// Every chart that these groups allow, the most telling first.
std::vector<Chart> charts_of(Groups groups, const Look& look);

/// A figure, with the name and style that its slot or path has in every chart.
struct Trace {
    const analysis::Pool* pool = nullptr;
    const analysis::Figure* figure = nullptr;
    std::string label;
    std::size_t style = 0;  ///< by board where there are several, else by the kind of slot
    std::size_t dash = 0;
};

/// The wanted figures that share the first one's unit, with the unreliable ones marked.
std::vector<Trace> traces_of(Groups groups, const std::function<bool(const analysis::Figure&)>& wanted);

/// A name that tells a pool from all the others of these groups.
std::string chart_label(Groups groups, const analysis::Group& group, const analysis::Pool& pool);

/// The traces' curves as `make` gives them, as many as can be told apart. The chart gets their credits.
std::vector<Series> series_from(const std::vector<Trace>& traces, const std::function<Series(const Trace&)>& make,
                                Chart& chart);
Series curve_series(const Trace& trace);

/// Each platform's baseline latency, with what a slot adds stacked on it.
Chart slots_chart(Groups groups, const Look& look);
/// The same, followed by the published boards.
Chart standing_chart(Groups groups, const Look& look);
/// What one chipset chip adds, and what a second adds to that.
Chart second_chip_chart(Groups groups);
/// The GPU's latency to host memory, paired with the CPU's to VRAM or with the CPU's to host memory.
Chart probes_chart(Groups groups);
Chart latency_pairs_chart(Groups groups);
Chart path_chart(Groups groups);
/// One benchmark's curves or histograms, overlaid.
Chart curve_chart(const std::vector<Trace>& traces, const Look& look);
/// One benchmark's headlines as bars.
Chart headline_chart(const std::vector<Trace>& traces);
/// The curves of one family of transfers together, and their CPU time.
Chart transfers_chart(Groups groups, results::Family family, const std::string& family_name, const Look& look);
Chart cpu_time_chart(Groups groups, results::Family family, const std::string& family_name);
/// The CPU's cache snoops while the GPU reads host memory, by buffer size.
Chart probe_rate_chart(Groups groups);
/// The CPU's latency to VRAM, above the page faults that came with it.
Chart page_faults_chart(Groups groups);
/// One benchmark's headlines by date.
Chart history_chart(Groups groups, const std::string& benchmark);

}  // namespace slotbench::report
