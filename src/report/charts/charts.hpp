#pragma once

#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "report/charts/draw/plots.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::report {

/// A chart's place on the page. Those that only repeat a table are drawn on request.
enum class Prominence { lead, main, diagram, detail, on_request };

struct Chart {
    std::string name;  ///< for --chart
    std::string title;
    std::string caption;
    Prominence prominence = Prominence::detail;
    std::variant<BarPlot, CurvePlot, std::vector<Route>> plot;
    std::vector<std::string> credits;  ///< a chart travels without its page, so it names its sources itself

    /// Credits the pool's author, if it has one.
    void credit(const analysis::Pool& pool);
    /// Whether the results lacked what it shows.
    [[nodiscard]] bool empty() const;
    [[nodiscard]] Drawing drawn(double width) const;
};

using Groups = std::span<const analysis::Group>;

/// Every chart that these groups allow, the most telling first.
std::vector<Chart> charts_of(Groups groups);

/// A figure, with the name and style that its slot or path has in every chart.
struct Trace {
    const analysis::Pool* pool = nullptr;
    const analysis::Figure* figure = nullptr;
    std::string label;
    std::size_t style = 0;
};

/// The wanted figures that share the first one's unit, with the unreliable ones marked.
std::vector<Trace> traces_of(Groups groups, const std::function<bool(const analysis::Figure&)>& wanted);

/// A name that tells a pool from all the others of these groups.
std::string chart_label(Groups groups, const analysis::Group& group, const analysis::Pool& pool);

/// Each platform's baseline latency, with what a slot adds stacked on it.
Chart slots_chart(Groups groups);
/// The same, followed by the published boards.
Chart standing_chart(Groups groups);
/// GPU-side against CPU-side latency.
Chart probes_chart(Groups groups);
Chart path_chart(Groups groups);
/// One benchmark's curves or histograms, overlaid.
Chart curve_chart(const std::vector<Trace>& traces);
/// One benchmark's headlines as bars.
Chart headline_chart(const std::vector<Trace>& traces);
/// CPU time by message size, for one family of transfers.
Chart cpu_time_chart(Groups groups, results::Family family, const std::string& family_name);

}  // namespace slotbench::report
