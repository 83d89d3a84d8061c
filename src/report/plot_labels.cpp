#include "slotbench/report/plots.hpp"

namespace slotbench::report {

double draw_label(Drawing& drawing, double top, const std::string& label, const std::string& remark) {
    constexpr double bold_px = 14;
    double baseline = top + 13;
    drawing.text({0, baseline}, "label", fitted(label, drawing.width(), bold_px));
    if (remark.empty()) {
        return baseline + 7;
    }
    if (text_width(label, bold_px) + text_width(remark, 12) + 16 <= drawing.width()) {
        drawing.text({drawing.width(), baseline}, "muted end", remark);
    } else {
        baseline += 16;
        drawing.text({0, baseline}, "muted", fitted(remark, drawing.width(), 12));
    }
    return baseline + 7;
}

Spot LegendFlow::add(const std::string& label) {
    constexpr double key_width = 32;
    const auto text = fitted(label, drawing_.width() - key_width);
    const double needed = key_width + text_width(text);
    if (next_.x > 0 && next_.x + needed > drawing_.width()) {
        next_ = {0, next_.y + 19};
    }
    const Spot key{next_.x + 13, next_.y - 4.5};
    drawing_.text({next_.x + key_width, next_.y}, "key", text);
    next_.x += needed + 12;
    return key;
}

}  // namespace slotbench::report
