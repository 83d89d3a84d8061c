#include "report/html_parts.hpp"

#include <fmt/format.h>

#include "report/escaping.hpp"

namespace slotbench::report {
namespace {

std::string html_row(const Table& table, const Row& row, std::string_view tag) {
    std::string cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
        const bool is_verdict = table.heading[column] == "verdict" && row[column].starts_with("real");
        cells += html_element(tag, table.aligns_right(column) ? "number" : is_verdict ? "real" : "", row[column]);
    }
    return html_wrapper("tr", "", cells);
}

std::string inline_svg(const Chart& chart, double width, std::string_view classes) {
    const auto drawing = chart.drawn(width);
    return fmt::format("<svg class=\"{}\" role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {:.0f} {:.0f}\">\n{}</svg>\n",
                       classes, escape_markup(chart.title), width, drawing.height, drawing.body());
}

std::string tagged(std::string_view tag, std::string_view classes, const std::string& markup) {
    return classes.empty() ? fmt::format("<{0}>{1}</{0}>", tag, markup)
                           : fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag, classes, markup);
}

}  // namespace

std::string html_element(std::string_view tag, std::string_view classes, std::string_view text) {
    return tagged(tag, classes, escape_markup(text));
}

std::string html_wrapper(std::string_view tag, std::string_view classes, const std::string& markup) {
    return markup.empty() ? "" : tagged(tag, classes, markup) + "\n";
}

std::string html_table(const Table& table) {
    auto markup = table.caption.empty() ? "" : html_element("h3", "", table.caption);
    if (!table.rows.empty()) {
        std::string body;
        for (const auto& row : table.rows) {
            body += html_row(table, row, "td");
        }
        const auto head = html_wrapper("thead", "", html_row(table, table.heading, "th"));
        markup += html_wrapper("div", "scrolls", html_wrapper("table", "", head + html_wrapper("tbody", "", body)));
    }
    for (const auto& note : table.notes) {
        markup += html_element("p", "note", note);
    }
    for (const auto& warning : table.warnings) {
        markup += html_element("p", "warning", warning);
    }
    return html_wrapper("div", "card", markup);
}

std::string html_folded_table(Table table) {
    const auto summary = html_element("summary", "", table.caption);
    table.caption.clear();
    return html_wrapper("details", "", summary + html_table(table));
}

std::string html_finding(const Finding& finding, std::string_view classes, std::string_view subject) {
    return html_wrapper("li", classes,
                        (subject.empty() ? "" : html_element("span", "subject", subject)) +
                            html_element("strong", "", finding.statement) + html_element("p", "", finding.evidence));
}

std::string html_figure(const Chart& chart, FigureSize size) {
    constexpr double phone_width = 330;
    auto markup =
        html_wrapper("figcaption", "", html_element("h3", "", chart.title) + html_element("p", "", chart.caption));
    const bool full = size == FigureSize::full;
    markup += size == FigureSize::third
                  ? inline_svg(chart, phone_width, "chart")
                  : inline_svg(chart, full ? 940 : 500, "chart wide") + inline_svg(chart, phone_width, "chart narrow");
    for (const auto& credit : chart.credits) {
        markup += html_element("p", "credit", credit);
    }
    return html_wrapper("figure", full ? "card full" : size == FigureSize::half ? "card half" : "card third", markup);
}

}  // namespace slotbench::report
