#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/charts/draw/axis.hpp"
#include "report/charts/draw/drawing.hpp"
#include "slotbench/results/point.hpp"

// The three kinds of picture. They know nothing of benchmarks, and draw themselves to any width.

namespace slotbench::report {

struct CurvePoint {
    double x = 0;
    double y = 0;
    std::optional<results::Interval> interval;
    std::string tip;
    bool hollow = false;
    double x_end = 0;  ///< of a histogram's bin
    bool off_the_line = false;
};

/// A few words at a place on a plot.
struct Mark {
    double x = 0;
    double y = 0;
    std::string text;
};

struct Series {
    std::string label;
    std::size_t style = 0;
    bool is_reference = false;
    std::size_t dash = 0;
    std::vector<CurvePoint> points;  ///< never empty; in rising x, with y above zero on a log axis
    std::vector<Mark> marks;
};

struct CurvePlot {
    std::string x_title;
    std::string y_title;
    Scale x_scale = Scale::bytes;
    Scale y_scale = Scale::logarithmic;
    bool is_histogram = false;
    std::vector<Series> series;
    std::vector<Mark> limits;  ///< lines across the plot

    [[nodiscard]] bool empty() const { return series.empty(); }
};

/// Each `draw` grows by `extra_height` beyond what the plot needs.
Drawing draw(const CurvePlot& plot, double width, double extra_height);

/// Panels above each other.
Drawing draw(const std::vector<CurvePlot>& panels, double width, double extra_height);

struct BarPart {
    double value = 0;
    std::size_t style = 0;
    std::string text;
};

struct Bar {
    std::string label;  ///< empty for one that is paired with the bar above
    std::string remark;
    std::vector<BarPart> parts;  ///< stacked from zero
    std::string total;
    std::optional<results::Interval> interval;
    std::string tip;
    bool published = false;
    bool derived = false;  ///< worked out from published figures, and starred
};

struct BarPlot {
    std::string axis_title;
    std::vector<std::pair<std::size_t, std::string>> legend;  ///< by style
    std::vector<Bar> bars;

    [[nodiscard]] bool empty() const { return bars.empty(); }
};

Drawing draw(const BarPlot& plot, double width, double extra_height);

struct RouteLink {
    std::string text;
    double lanes = 0;  ///< 0 if unknown
    bool degraded = false;
};

struct Route {
    std::string label;
    std::string remark;
    std::string tip;
    std::vector<std::string> hops;  ///< from the CPU to the GPU
    std::vector<RouteLink> links;   ///< one for each hop but the first
};

Drawing draw(const std::vector<Route>& routes, double width, double extra_height);

}  // namespace slotbench::report
