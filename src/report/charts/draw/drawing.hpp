#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace slotbench::report {

/// How many series can be told apart, each by its colour, its marker and its dashes. See assets/chart.css.
inline constexpr std::size_t series_styles = 8;

/// A reference, such as a control or a published figure, is drawn thin and open.
inline std::string style_classes(std::size_t style, bool is_reference) {
    return "s" + std::to_string(style % series_styles) + (is_reference ? " reference" : "");
}

struct Spot {
    double x = 0;
    double y = 0;
};

/// The inside of an SVG element, in pixels from its top left. Text is escaped here; classes are the program's own.
class Drawing {
public:
    explicit Drawing(double width) : width_(width) {}

    [[nodiscard]] double width() const { return width_; }
    [[nodiscard]] const std::string& body() const { return body_; }

    /// What follows, up to end_group, takes these classes, and shows `tip` on hover unless that is empty.
    void begin_group(std::string_view classes, std::string_view tip = "");
    void end_group() { body_ += "</g>\n"; }

    void text(Spot baseline, std::string_view classes, std::string_view text);
    /// Bold text, with a remark beside it or else below. Returns the y of its lower edge.
    double label(double top, std::string_view text, std::string_view remark);
    /// Adds to the legend at the top, which grows `height`. Returns the centre of the room left for the entry's key.
    Spot legend_entry(std::string_view label);
    /// Text broken to the width that is left. Returns the baseline of the line after the last.
    double paragraph(Spot baseline, std::string_view classes, std::string_view text, double font_px);
    void line(Spot from, Spot to, std::string_view classes);
    void box(Spot corner, Spot size, std::string_view classes, double radius = 0);
    void polyline(std::span<const Spot> spots, std::string_view classes);
    /// The marker of a series: each style has its own shape.
    void marker(Spot centre, std::size_t style, std::string_view classes);
    void place(const Drawing& inner, Spot corner);

    double height = 0;

private:
    double width_;
    double legend_end_ = 0;
    std::string body_;
};

/// A generous guess, since the reader's font is unknown.
double text_width(std::string_view text, double font_px = 13);

/// The text, with an ellipsis for its middle if it is wider.
std::string fitted(std::string_view text, double width, double font_px = 13);

}  // namespace slotbench::report
