#include <algorithm>
#include <cmath>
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

CurveFrame frame_for(const CurvePlot& plot, double width, double top, double extra_height) {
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
    for (const auto& limit : plot.limits) {
        most.y = std::max(most.y, limit.y);
    }
    most.y *= plot.y_scale == Scale::linear ? 1.05 : 1.15;  // room for the marks
    const double height = std::clamp(0.52 * width, 190.0, 320.0) + extra_height;
    const Axis y(plot.y_scale, least.y, most.y,
                 static_cast<std::size_t>(height / (plot.y_scale == Scale::linear ? 40 : 26)));
    double left = 0;
    for (const auto& tick : y.ticks()) {
        left = std::max(left, text_width(tick.label, 12) + 8);
    }
    const Spot size{width - left - 16, height};
    return {Axis(plot.x_scale, least.x, most.x,
                 static_cast<std::size_t>(size.x / (plot.x_scale == Scale::date ? 110 : 58))),
            y,
            {left, top},
            size};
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
    std::vector<Spot> joined;
    std::vector<Spot> band;
    std::vector<Spot> lower_edge;
    for (const auto& point : series.points) {
        const auto [low, high] = point.interval.value_or(results::Interval{point.y, point.y});
        line.push_back(frame.at(point.x, point.y));
        if (!point.off_the_line) {
            joined.push_back(line.back());
            band.push_back(frame.at(point.x, high));
            lower_edge.push_back(frame.at(point.x, low));
        }
    }
    band.insert(band.end(), lower_edge.rbegin(), lower_edge.rend());
    drawing.polyline(band, "band");
    drawing.polyline(joined, "curve");
    for (std::size_t i = 0; i < line.size(); i += 1 + line.size() / most_markers) {
        drawing.begin_group("tip", series.points[i].tip);
        drawing.marker(line[i], series.style + series.dash,
                       series.points[i].hollow || series.is_reference ? "mark open" : "mark");
        drawing.box({line[i].x - 9, line[i].y - 9}, {18, 18}, "reach", 9);
        drawing.end_group();
    }
}

std::string series_classes(const Series& series) {
    return style_classes(series.style, series.is_reference) + " d" + std::to_string(series.dash % 4);
}

/// Whether a line of text at this place would be inside the frame, and crossed by no curve or limit.
bool is_clear(const CurvePlot& plot, const CurveFrame& frame, double x, double baseline) {
    const auto crosses = [&](double value) { return std::abs(frame.at(x, value).y - (baseline - 4.5)) < 8; };
    const auto curve_crosses = [&](const Series& series) {
        return crosses(std::ranges::min(series.points, {}, [&](const auto& point) { return std::abs(point.x - x); }).y);
    };
    return baseline >= frame.corner.y && baseline < frame.bottom() &&
           std::ranges::none_of(plot.limits, crosses, &Mark::y) && std::ranges::none_of(plot.series, curve_crosses);
}

/// Writes the limits' labels and then the marks, above or else below their places. One that would cover another is left
/// out.
void draw_marks(Drawing& drawing, const CurvePlot& plot, const CurveFrame& frame) {
    std::vector<std::pair<Spot, double>> taken;
    const auto write = [&](Spot place, const std::string& text, std::string_view classes) {
        const double half = text_width(text, 12) / 2;
        place.x = std::max(std::min(place.x, drawing.width() - half), frame.corner.x + half + 2);
        if (std::ranges::none_of(taken, [&](const auto& other) {
                return std::abs(other.first.y - place.y) < 14 &&
                       std::abs(other.first.x - place.x) < half + other.second + 4;
            })) {
            drawing.text(place, classes, text);
            taken.emplace_back(place, half);
        }
    };
    for (const auto& limit : plot.limits) {
        const double y = frame.at(0, limit.y).y;
        drawing.line({frame.corner.x, y}, {frame.corner.x + frame.size.x, y}, "guide");
        write({0, std::max(y - 5, frame.corner.y)}, limit.text, "muted middle");
    }
    for (const auto& series : plot.series) {
        drawing.begin_group(style_classes(series.style, false));
        for (const auto& mark : series.marks) {
            const auto place = frame.at(mark.x, mark.y);
            for (const double baseline : {place.y - 8, place.y + 17}) {
                if (is_clear(plot, frame, mark.x, baseline)) {
                    write({place.x, baseline}, mark.text, "value middle");
                    break;
                }
            }
        }
        drawing.end_group();
    }
}

}  // namespace

Drawing draw(const std::vector<CurvePlot>& panels, double width, double extra_height) {
    constexpr double shortened_by = 60;
    Drawing drawing(width);
    for (const auto& plot : panels) {
        const auto panel = draw(plot, width, extra_height / static_cast<double>(panels.size()) - shortened_by);
        drawing.place(panel, {0, drawing.height});
        drawing.height += panel.height;
    }
    return drawing;
}

Drawing draw(const CurvePlot& plot, double width, double extra_height) {
    Drawing drawing(width);
    for (const auto& series : plot.series) {
        if (series.label.empty()) {
            continue;
        }
        const auto key = drawing.legend_entry(series.label);
        drawing.begin_group(series_classes(series), series.label);
        drawing.line({key.x - 12, key.y}, {key.x + 12, key.y}, "curve");
        if (!plot.is_histogram) {
            drawing.marker(key, series.style + series.dash, series.is_reference ? "mark open" : "mark");
        }
        drawing.end_group();
    }
    const auto frame = frame_for(plot, width, drawing.height + 30, extra_height);
    draw_curve_axes(drawing, plot, frame);
    // The baseline comes first in the legend, and goes on top.
    for (auto series = plot.series.rbegin(); series != plot.series.rend(); ++series) {
        drawing.begin_group(series_classes(*series));
        (plot.is_histogram ? draw_histogram : draw_curve)(drawing, *series, frame);
        drawing.end_group();
    }
    draw_marks(drawing, plot, frame);
    drawing.height = frame.bottom() + 43;
    return drawing;
}

}  // namespace slotbench::report
