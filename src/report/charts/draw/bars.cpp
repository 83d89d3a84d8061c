#include <algorithm>

#include "report/charts/draw/plots.hpp"

namespace slotbench::report {
namespace {

double bar_total(const Bar& bar) {
    double total = 0;
    for (const auto& part : bar.parts) {
        total += part.value;
    }
    return total;
}

double draw_bar_legend(Drawing& drawing, const BarPlot& plot) {
    const auto published = static_cast<std::size_t>(std::ranges::count(plot.bars, true, &Bar::published));
    const auto add = [&](const std::string& label, const std::string& classes) {
        const auto key = drawing.legend_entry(label);
        drawing.begin_group(classes);
        drawing.box({key.x - 12, key.y - 6}, {24, 12}, "bar", 2);
        drawing.end_group();
    };
    for (const auto& [style, label] : plot.legend) {
        add(label, style_classes(style, published == plot.bars.size()));
    }
    if (published > 0 && published < plot.bars.size()) {
        add("outlined: published by others", style_classes(series_styles - 1, true));
    }
    return drawing.height;
}

void draw_bar(Drawing& drawing, const Bar& bar, const Axis& axis, double length, double top, double bar_height) {
    const auto x_of = [&](double value) { return 1 + length * axis.share_of(value); };
    const double middle = top + bar_height / 2;
    drawing.begin_group("tip", bar.tip);
    double reached = 0;
    for (const auto& part : bar.parts) {
        const double left = x_of(reached) + (reached > 0 ? 2 : 0);
        reached += part.value;
        const double width = std::max(1.0, x_of(reached) - left);
        drawing.begin_group(style_classes(part.style, bar.published));
        drawing.box({left, top}, {width, bar_height}, "bar", 3);
        if (!part.text.empty() && text_width(part.text) + 6 < width) {
            drawing.text({left + width / 2, middle + 4.5}, "inside middle", part.text);
        }
        drawing.end_group();
    }
    double end = x_of(reached);
    if (bar.interval && x_of(bar.interval->back()) - x_of(bar.interval->front()) > 2) {
        const double low = x_of(bar.interval->front());
        const double high = x_of(bar.interval->back());
        drawing.line({low, middle}, {high, middle}, "error");
        drawing.line({low, middle - 4}, {low, middle + 4}, "error");
        drawing.line({high, middle - 4}, {high, middle + 4}, "error");
        end = std::max(end, high);
    }
    drawing.text({end + 7, middle + 4.5}, "total", fitted(bar.total, drawing.width() - end));
    drawing.end_group();
}

}  // namespace

Drawing draw(const BarPlot& plot, double width, double extra_height) {
    Drawing drawing(width);
    double most = 0;
    for (const auto& bar : plot.bars) {
        const double total = bar_total(bar);
        most = std::max({most, total, bar.interval ? std::min(bar.interval->back(), 2 * total) : 0});
    }
    const Axis axis(Scale::linear, 0, most, static_cast<std::size_t>(std::clamp(width / 70, 4.0, 10.0)));
    // As long as leaves room for the text after each bar.
    double length = width - 24;
    for (const auto& bar : plot.bars) {
        const double share = axis.share_of(std::max(bar_total(bar), bar.interval ? bar.interval->back() : 0));
        length = std::min(length, std::max(width / 2, (width - text_width(bar.total, 14) - 12) / share));
    }
    const double extra = extra_height / static_cast<double>(plot.bars.size());
    const double bar_height = 26 + std::min(0.6 * extra, 34.0);
    double y = draw_bar_legend(drawing, plot) + 6;
    for (const auto& bar : plot.bars) {
        y = bar.label.empty() ? y - 11 : drawing.label(y, bar.label, bar.remark);
        draw_bar(drawing, bar, axis, length, y, bar_height);
        y += 40 + extra;
    }
    y -= 6;
    drawing.line({1, y}, {1 + length, y}, "axis");
    for (const auto& tick : axis.ticks()) {
        const double x = 1 + length * axis.share_of(tick.value);
        drawing.line({x, y}, {x, y + 4}, "axis");
        drawing.text({x, y + 18}, tick.value > 0 ? "muted middle" : "muted", tick.label);
    }
    drawing.text({length / 2, y + 37}, "muted middle", fitted(plot.axis_title, length, 12));
    drawing.height = y + 43;
    return drawing;
}

}  // namespace slotbench::report
