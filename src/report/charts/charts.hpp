#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "slotbench/analysis/study.hpp"
#include "report/charts/draw/plots.hpp"

namespace slotbench::report {

struct Chart {
    std::string name;  ///< for --chart
    std::string title;
    std::string caption;
    std::variant<BarPlot, CurvePlot, std::vector<Route>> plot;
    std::vector<std::string> credits;  ///< a chart travels without its page, so it names its sources itself

    /// Credits the pool's author, if it has one.
    void credit(const analysis::Pool& pool);

    [[nodiscard]] Drawing drawn(double width) const;
};

using Groups = std::span<const analysis::Group* const>;

std::vector<const analysis::Group*> pointers_to(const analysis::Study& study);

/// A pool, under a name that tells it from all the others in a chart.
struct Subject {
    const analysis::Pool* pool = nullptr;
    std::string label;
};

std::vector<Subject> subjects_of(Groups groups);

// Each gives nothing where the results lack what it shows.

/// Each platform's baseline latency, with what a slot adds stacked on it.
std::optional<Chart> slots_chart(Groups groups);
/// The same, followed by the published boards.
std::optional<Chart> standing_chart(Groups groups);
/// GPU-side against CPU-side latency.
std::optional<Chart> probes_chart(std::span<const Subject> subjects);
std::optional<Chart> path_chart(std::span<const Subject> subjects);
/// One benchmark's curves or histograms, overlaid.
std::optional<Chart> benchmark_chart(std::span<const Subject> subjects, const std::string& benchmark);
/// One benchmark's headlines as bars.
std::optional<Chart> headline_chart(std::span<const Subject> subjects, const std::string& benchmark);
/// CPU time by message size, for the benchmarks whose names start with `family` and a hyphen.
std::optional<Chart> cpu_time_chart(std::span<const Subject> subjects, const std::string& family);

/// Every chart that these groups allow, the most telling first.
std::vector<Chart> charts_of(Groups groups);

/// A benchmark in a few words, or its name if it is unknown here.
std::string benchmark_title(const std::string& benchmark);

}  // namespace slotbench::report
