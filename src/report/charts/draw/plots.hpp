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
};

struct Series {
    std::string label;
    std::size_t style = 0;
    bool is_reference = false;       ///< a control or a published curve, which is drawn thin and open
    std::vector<CurvePoint> points;  ///< never empty; in rising x, with y above zero
};

struct CurvePlot {
    std::string x_title;
    std::string y_title;
    Scale x_scale = Scale::bytes;
    Scale y_scale = Scale::logarithmic;
    bool is_histogram = false;
    std::vector<Series> series;
};

Drawing draw(const CurvePlot& plot, double width);

struct BarPart {
    double value = 0;
    std::size_t style = 0;
    std::string text;
};

struct Bar {
    std::string label;
    std::string remark;
    std::vector<BarPart> parts;  ///< stacked from zero
    std::string total;
    std::optional<results::Interval> interval;
    std::string tip;
    bool published = false;
};

struct BarPlot {
    std::string axis_title;
    std::vector<std::pair<std::size_t, std::string>> legend;  ///< by style
    std::vector<Bar> bars;
};

Drawing draw(const BarPlot& plot, double width);

struct Hop {
    std::string name;
    std::size_t style = 0;
};

struct Route {
    std::string label;
    std::string remark;
    std::string tip;
    std::vector<Hop> hops;
};

Drawing draw(const std::vector<Route>& routes, double width);

/// A bold label, with a remark beside it or else below. Returns the y of its lower edge.
double draw_label(Drawing& drawing, double top, const std::string& label, const std::string& remark);

/// Lays out a legend's entries from left to right, and wraps.
class LegendFlow {
public:
    explicit LegendFlow(Drawing& drawing) : drawing_(drawing) {}

    /// Writes the label, and returns the centre of the room left before it for a key.
    Spot add(const std::string& label);
    [[nodiscard]] double bottom() const { return next_.x > 0 ? next_.y + 12 : 0; }

private:
    Drawing& drawing_;
    Spot next_{0, 13};
};

}  // namespace slotbench::report
