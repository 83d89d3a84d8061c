#include "report/html_parts.hpp"

#include <fmt/format.h>

#include "report/escaping.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t most_warnings = 50;

std::string html_row(const Table& table, const Row& row, std::string_view tag, bool strong) {
    std::string cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
        const bool is_verdict = strong && column + 1 == row.size();
        cells += html_element(tag, table.aligns_right(column) ? "number" : is_verdict ? "real" : "", row[column]);
    }
    return html_wrapper("tr", "", cells);
}

std::string inline_svg(const Chart& chart, double width, std::string_view classes) {
    const auto drawing = chart.drawn(width);
    return fmt::format("<svg class=\"{}\" role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {:.0f} {:.0f}\">\n{}</svg>\n",
                       classes, escape_markup(chart.title), width, drawing.height, drawing.body());
}

}  // namespace

std::string html_element(std::string_view tag, std::string_view classes, std::string_view text) {
    return text.empty() ? fmt::format("<{0}></{0}>", tag) : html_wrapper(tag, classes, escape_markup(text));
}

std::string html_wrapper(std::string_view tag, std::string_view classes, const std::string& markup) {
    const auto attribute = classes.empty() ? "" : fmt::format(" class=\"{}\"", classes);
    return markup.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, markup);
}

std::string html_warnings(const Warnings& warnings) {
    std::string markup;
    for (const auto& [code, message, severity] : std::span(warnings).first(std::min(warnings.size(), most_warnings))) {
        markup += html_wrapper("p", fmt::format("alert {}", name_of(severity)),
                               html_element("b", "", severity_word(severity) + ": ") + escape_markup(message));
    }
    return markup;
}

std::string html_table(const Table& table) {
    auto markup = table.caption.empty() ? "" : html_element("h3", "", table.caption);
    if (!table.rows.empty()) {
        std::string body;
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            body += html_row(table, table.rows[row], "td", table.strong_rows.contains(row));
        }
        const auto head = html_wrapper("thead", "", html_row(table, table.heading, "th", false));
        markup += html_wrapper("div", "scrolls", html_wrapper("table", "", head + html_wrapper("tbody", "", body)));
    }
    for (const auto& note : table.notes) {
        markup += html_element("p", "note", note);
    }
    return html_wrapper("div", "card", markup + html_warnings(table.warnings));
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

std::string html_chart(const Chart& chart, ChartWidth size) {
    constexpr double phone_width = 330;
    auto markup =
        html_wrapper("figcaption", "", html_element("h3", "", chart.title) + html_element("p", "", chart.caption));
    const bool full = size == ChartWidth::full;
    markup += size == ChartWidth::third
                  ? inline_svg(chart, phone_width, "chart")
                  : inline_svg(chart, full ? 940 : 500, "chart wide") + inline_svg(chart, phone_width, "chart narrow");
    for (const auto& credit : chart.credits) {
        markup += html_element("p", "credit", credit);
    }
    return html_wrapper("figure", full ? "card full" : size == ChartWidth::half ? "card half" : "card third", markup);
}

}  // namespace slotbench::report
