#include "report/charts/draw/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "report/escaping.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/text_table.hpp"

namespace slotbench::report {
namespace {

/// In ems of a wide font such as DejaVu Sans. The bytes after a character's first count for nothing.
double byte_width(char c) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80) {
        return byte < 0xc0 ? 0 : byte >= 0xe2 ? 1 : 0.65;
    }
    constexpr std::array<std::pair<std::string_view, double>, 4> widths{
        {{" .,:;'|ijlI/", 0.32}, {"()[]-ftr", 0.41}, {"w<=>+&#~", 0.84}, {"mMW%@", 0.98}}};
    for (const auto& [characters, width] : widths) {
        if (characters.find(c) != std::string_view::npos) {
            return width;
        }
    }
    return c >= 'A' && c <= 'Z' ? 0.74 : 0.63;
}

}  // namespace

double text_width(std::string_view text, double font_px) {
    double ems = 0;
    for (const char c : text) {
        ems += byte_width(c);
    }
    return ems * font_px;
}

std::string fitted(std::string_view text, double width, double font_px) {
    auto safe = printable(text);
    if (text_width(safe, font_px) <= width) {
        return safe;
    }
    // The middle gives way, since a label's end names the slot or holds a figure.
    const auto end_of_half = [&](const auto& first, const auto& last) {
        double ems = 0.5;
        return std::find_if(first, last, [&](char c) { return (ems += byte_width(c)) * font_px > width / 2; });
    };
    const auto tail = std::find_if(end_of_half(safe.rbegin(), safe.rend()).base(), safe.end(),
                                   [](char c) { return byte_width(c) > 0; });
    return std::string(safe.begin(), end_of_half(safe.begin(), safe.end())) + "…" + std::string(tail, safe.end());
}

void Drawing::begin_group(std::string_view classes, std::string_view tip) {
    body_ += fmt::format("<g class=\"{}\">", classes);
    body_ += tip.empty() ? "" : "<title>" + escape_markup(tip) + "</title>";
}

void Drawing::text(Spot baseline, std::string_view classes, std::string_view text) {
    body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", baseline.x, baseline.y, classes,
                         escape_markup(text));
}

double Drawing::label(double top, std::string_view text, std::string_view remark) {
    constexpr double bold_px = 15;  // as wide as plain text of this size
    const bool beside = remark.empty() || text_width(text, bold_px) + text_width(remark) + 10 <= width_;
    body_ += fmt::format(
        R"(<text x="0" y="{:.1f}"><tspan class="label">{}</tspan> <tspan {} class="remark">{}</tspan></text>)",
        top + 13, escape_markup(fitted(text, width_, bold_px)), beside ? R"(dx="6")" : R"(x="0" dy="16")",
        escape_markup(fitted(remark, width_)));
    return top + (beside ? 20 : 36);
}

Spot Drawing::legend_entry(std::string_view label) {
    constexpr double key_width = 32;
    const auto shown = fitted(label, width_ - key_width);
    const double needed = key_width + text_width(shown);
    if (legend_end_ == 0 || legend_end_ + needed > width_) {
        height += legend_end_ == 0 ? 25 : 19;
        legend_end_ = 0;
    }
    text({legend_end_ + key_width, height - 12}, "key", shown);
    return {std::exchange(legend_end_, legend_end_ + needed + 12) + 13, height - 16.5};
}

double Drawing::paragraph(Spot baseline, std::string_view classes, std::string_view text, double font_px) {
    const double room = width_ - 2 * baseline.x;
    for (const auto& line : wrap_words(text, [&](auto words) { return text_width(words, font_px) <= room; })) {
        this->text(baseline, classes, fitted(line, room, font_px));
        baseline.y += 1.4 * font_px;
    }
    return baseline.y;
}

void Drawing::line(Spot from, Spot to, std::string_view classes) {
    body_ += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" class="{}"/>)", from.x, from.y, to.x, to.y, classes);
}

void Drawing::box(Spot corner, Spot size, std::string_view classes, double radius) {
    body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{:g}" class="{}"/>)",
                         corner.x, corner.y, std::max(0.0, size.x), std::max(0.0, size.y), radius, classes);
}

void Drawing::polyline(std::span<const Spot> spots, std::string_view classes) {
    body_ += "<polyline points=\"";
    for (const auto& spot : spots) {
        body_ += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
    }
    body_ += fmt::format("\" class=\"{}\"/>\n", classes);
}

void Drawing::marker(Spot centre, std::size_t style, std::string_view classes) {
    constexpr std::array shapes{"m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0", "m-3-3h6v6h-6z", "m0-4.2 4 7h-8z",
                                "m0-4.3 4.3 4.3-4.3 4.3-4.3-4.3z", "m0 4.2 4-7h-8z"};
    body_ += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" class="{}"/>)", centre.x, centre.y,
                         shapes.at(style % shapes.size()), classes);
}

void Drawing::place(const Drawing& inner, Spot corner) {
    body_ += fmt::format("<g transform=\"translate({:.1f} {:.1f})\">\n{}</g>\n", corner.x, corner.y, inner.body_);
}

}  // namespace slotbench::report
