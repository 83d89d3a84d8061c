#include <algorithm>
#include <limits>

#include "report/charts/draw/plots.hpp"

namespace slotbench::report {
namespace {

/// The axes and the rectangle that they span.
struct CurveFrame {
    Axis x;
    Axis y;
    Spot corner;
    Spot size;

    [[nodiscard]] Spot at(double x_value, double y_value) const {
        return {corner.x + size.x * x.share_of(x_value), corner.y + size.y * (1 - y.share_of(y_value))};
    }
    [[nodiscard]] double bottom() const { return corner.y + size.y; }
};

CurveFrame frame_for(const CurvePlot& plot, double width, double top) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Spot least{infinity, infinity};
    Spot most;
    for (const auto& series : plot.series) {
        for (const auto& point : series.points) {
            // One wild interval must not flatten every curve.
            const auto [low, high] = point.interval.value_or(results::Interval{point.y, point.y});
            least = {std::min(least.x, point.x), std::min(least.y, std::clamp(low, point.y / 2, point.y))};
            most = {std::max({most.x, point.x, point.x_end}), std::max(most.y, std::clamp(high, point.y, point.y * 2))};
        }
    }
    const double height = std::clamp(0.52 * width, 190.0, 320.0);
    const Axis y(plot.y_scale, least.y, most.y,
                 static_cast<std::size_t>(height / (plot.y_scale == Scale::linear ? 40 : 26)));
    double left = 0;
    for (const auto& tick : y.ticks()) {
        left = std::max(left, text_width(tick.label, 12) + 8);
    }
    const Spot size{width - left - 16, height};
    return {Axis(plot.x_scale, least.x, most.x, static_cast<std::size_t>(size.x / 58)), y, {left, top}, size};
}

void draw_curve_axes(Drawing& drawing, const CurvePlot& plot, const CurveFrame& frame) {
    const double right = frame.corner.x + frame.size.x;
    drawing.text({0, frame.corner.y - 15}, "muted", fitted(plot.y_title, drawing.width(), 12));
    for (const auto& tick : frame.y.ticks()) {
        const double y = frame.at(0, tick.value).y;
        drawing.line({frame.corner.x, y}, {right, y}, "grid");
        drawing.text({frame.corner.x - 7, y + 4}, "muted end", tick.label);
    }
    for (const auto& tick : frame.x.ticks()) {
        const double x = frame.at(tick.value, 0).x;
        drawing.line({x, frame.bottom()}, {x, frame.bottom() + 4}, "axis");
        drawing.text({x, frame.bottom() + 18}, "muted middle", tick.label);
    }
    drawing.line({frame.corner.x, frame.bottom()}, {right, frame.bottom()}, "axis");
    drawing.text({frame.corner.x + frame.size.x / 2, frame.bottom() + 37}, "muted middle",
                 fitted(plot.x_title, frame.size.x, 12));
}

void draw_histogram(Drawing& drawing, const Series& series, const CurveFrame& frame) {
    std::vector<Spot> outline;
    double reached = series.points.front().x;
    outline.push_back(frame.at(reached, 0));
    for (const auto& bin : series.points) {
        if (bin.x > reached) {
            outline.insert(outline.end(), {frame.at(reached, 0), frame.at(bin.x, 0)});
        }
        outline.insert(outline.end(), {frame.at(bin.x, bin.y), frame.at(bin.x_end, bin.y)});
        reached = bin.x_end;
    }
    outline.push_back(frame.at(reached, 0));
    drawing.polyline(outline, "band");
    drawing.polyline(outline, "curve");
    for (const auto& bin : series.points) {
        const auto corner = frame.at(bin.x, bin.y);
        drawing.begin_group("tip", bin.tip);
        drawing.box(corner, {frame.at(bin.x_end, 0).x - corner.x, frame.bottom() - corner.y}, "reach");
        drawing.end_group();
    }
}

void draw_curve(Drawing& drawing, const Series& series, const CurveFrame& frame) {
    constexpr std::size_t most_markers = 60;
    std::vector<Spot> line;
    std::vector<Spot> band;
    std::vector<Spot> lower_edge;
    for (const auto& point : series.points) {
        const auto [low, high] = point.interval.value_or(results::Interval{point.y, point.y});
        line.push_back(frame.at(point.x, point.y));
        band.push_back(frame.at(point.x, high));
        lower_edge.push_back(frame.at(point.x, low));
    }
    band.insert(band.end(), lower_edge.rbegin(), lower_edge.rend());
    drawing.polyline(band, "band");
    drawing.polyline(line, "curve");
    for (std::size_t i = 0; i < line.size(); i += 1 + line.size() / most_markers) {
        drawing.begin_group("tip", series.points[i].tip);
        if (std::abs(lower_edge[i].y - band[i].y) > 6) {
            drawing.line(lower_edge[i], band[i], "whisker");
        }
        drawing.marker(line[i], series.style, series.points[i].hollow || series.is_reference ? "mark open" : "mark");
        drawing.box({line[i].x - 9, line[i].y - 9}, {18, 18}, "reach", 9);
        drawing.end_group();
    }
}

}  // namespace

Drawing draw(const CurvePlot& plot, double width) {
    Drawing drawing(width);
    for (const auto& series : plot.series) {
        const auto key = drawing.legend_entry(series.label);
        drawing.begin_group(style_classes(series.style, series.is_reference), series.label);
        drawing.line({key.x - 12, key.y}, {key.x + 12, key.y}, "curve");
        if (!plot.is_histogram) {
            drawing.marker(key, series.style, series.is_reference ? "mark open" : "mark");
        }
        drawing.end_group();
    }
    const auto frame = frame_for(plot, width, drawing.height + 30);
    draw_curve_axes(drawing, plot, frame);
    // The baseline comes first in the legend, and goes on top.
    for (auto series = plot.series.rbegin(); series != plot.series.rend(); ++series) {
        drawing.begin_group(style_classes(series->style, series->is_reference));
        (plot.is_histogram ? draw_histogram : draw_curve)(drawing, *series, frame);
        drawing.end_group();
    }
    drawing.height = frame.bottom() + 43;
    return drawing;
}

}  // namespace slotbench::report
