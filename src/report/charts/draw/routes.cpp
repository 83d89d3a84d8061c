#include <algorithm>

#include "report/charts/draw/plots.hpp"

namespace slotbench::report {
namespace {

/// Boxes joined by links as thick as they have lanes, wrapped to the drawing's width. Returns the y of the lower edge.
double draw_hops(Drawing& drawing, const Route& route, double top) {
    constexpr double box_height = 32;
    Spot corner{1, top + 8};
    for (std::size_t i = 0; i < route.hops.size(); ++i) {
        const auto name = fitted(route.hops[i], drawing.width() - 110);
        const double width = std::max(drawing.width() >= 600 ? 84.0 : 44.0, text_width(name) + 14);
        if (i > 0) {
            const auto& link = route.links.at(i - 1);
            const double gap = std::max(24.0, text_width(link.text, 12) + 10);
            if (corner.x + gap + width > drawing.width()) {
                corner = {1, corner.y + box_height + 16};
            }
            const double thickness = std::clamp(link.lanes, 1.0, 16.0);
            const double middle = corner.y + box_height / 2;
            drawing.box({corner.x, middle - thickness / 2}, {gap, thickness}, link.degraded ? "degraded" : "lanes");
            drawing.text({corner.x + gap / 2, middle - 13}, link.degraded ? "muted middle degraded" : "muted middle",
                         link.text);
            corner.x += gap;
        }
        drawing.begin_group(i == 0 ? "s0" : i + 1 == route.hops.size() ? "s7" : "s1");
        drawing.box(corner, {width, box_height}, "hop", 6);
        drawing.text({corner.x + width / 2, corner.y + box_height / 2 + 4.5}, "total middle", name);
        drawing.end_group();
        corner.x += width;
    }
    return corner.y + box_height;
}

}  // namespace

Drawing draw(const std::vector<Route>& routes, double width, double extra_height) {
    Drawing drawing(width);
    double y = 0;
    for (const auto& route : routes) {
        y = drawing.label(y, route.label, route.remark);
        drawing.begin_group("tip", route.tip);
        y = draw_hops(drawing, route, y + 2) + 16 + extra_height / static_cast<double>(routes.size());
        drawing.end_group();
    }
    drawing.height = y - 12;
    return drawing;
}

}  // namespace slotbench::report
