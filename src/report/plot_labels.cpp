#include "slotbench/report/plots.hpp"

namespace slotbench::report {

double draw_label(Drawing& drawing, double top, const std::string& label, const std::string& remark) {
    constexpr double bold_px = 15;  // as wide as plain text of this size
    const double baseline = top + 13;
    const bool beside = text_width(label, bold_px) + text_width(remark, 12) + 10 <= drawing.width();
    drawing.label({0, baseline}, fitted(label, drawing.width(), bold_px), beside ? remark : "");
    if (beside || remark.empty()) {
        return baseline + 7;
    }
    drawing.text({0, baseline + 16}, "muted", fitted(remark, drawing.width(), 12));
    return baseline + 23;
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
