#include <algorithm>

#include "report/charts/draw/plots.hpp"

namespace slotbench::report {
namespace {

/// Boxes joined by lines, wrapped to the drawing's width. Returns the y of the lower edge.
double draw_hops(Drawing& drawing, const std::vector<std::string>& hops, double top) {
    constexpr double box_height = 32;
    const bool roomy = drawing.width() >= 500;
    const double gap = roomy ? 32 : 14;
    Spot corner{1, top};
    for (const auto& hop : hops) {
        const auto name = fitted(hop, drawing.width() - 60);
        const double width = std::max(roomy ? 84.0 : 48.0, text_width(name) + 16);
        if (&hop != &hops.front()) {
            if (corner.x + gap + width > drawing.width()) {
                corner = {1, corner.y + box_height + 8};
            }
            const double middle = corner.y + box_height / 2;
            drawing.line({corner.x, middle}, {corner.x + gap, middle}, "lanes");
            corner.x += gap;
        }
        drawing.begin_group(&hop == &hops.front() ? "s0" : &hop == &hops.back() ? "s7" : "s1");
        drawing.box(corner, {width, box_height}, "hop", 6);
        drawing.text({corner.x + width / 2, corner.y + box_height / 2 + 4.5}, "total middle", name);
        drawing.end_group();
        corner.x += width;
    }
    return corner.y + box_height;
}

}  // namespace

Drawing draw(const std::vector<Route>& routes, double width) {
    Drawing drawing(width);
    double y = 0;
    for (const auto& route : routes) {
        y = drawing.label(y, route.label, route.remark);
        drawing.begin_group("tip", route.tip);
        y = draw_hops(drawing, route.hops, y + 2) + 16;
        drawing.end_group();
    }
    drawing.height = y - 12;
    return drawing;
}

}  // namespace slotbench::report
