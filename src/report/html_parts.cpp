#include "report/html_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/assets.hpp"
#include "report/escaping.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/base/version.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {
namespace {

// These keep the page small enough to open at once, however many files there are.
constexpr std::size_t most_warnings = 50;
constexpr std::size_t most_rows_on_page = 2000;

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
    return fmt::format(
        "<svg class=\"{}\" data-name=\"{}\" role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {:.0f} {:.0f}\">\n{}</svg>\n",
        classes, file_name_from(chart.name), escape_markup(chart.title), width, drawing.height, drawing.body());
}

std::string html_warnings(std::span<const results::Warning> warnings) {
    std::string markup;
    for (const auto& [code, message, severity] : warnings.first(std::min(warnings.size(), most_warnings))) {
        markup += html_wrapper("p", fmt::format("alert {}", name_of(severity)),
                               html_element("b", "", severity_word(severity) + ": ") + escape_markup(message));
    }
    return markup + (warnings.size() > most_warnings
                         ? html_element("p", "note", "`slotbench compare --details` lists the rest.")
                         : "");
}

/// The first few stand open, and notes never do.
std::string folded_warnings(std::span<const results::Warning> warnings) {
    std::size_t open = 0;
    while (open < warnings.size() && open < (warnings[open].severity >= results::Severity::unreliable ? 5 : 2) &&
           warnings[open].severity > results::Severity::note) {
        ++open;
    }
    const auto rest = warnings.subspan(open);
    if (rest.empty()) {
        return html_warnings(warnings);
    }
    const auto summary = rest.front().severity == results::Severity::note
                             ? counted(rest.size(), "note")
                             : fmt::format("More warnings and notes ({})", rest.size());
    return html_warnings(warnings.first(open)) +
           html_wrapper("details", "", html_element("summary", "", summary) + html_warnings(rest));
}

}  // namespace

std::string html_element(std::string_view tag, std::string_view classes, std::string_view text) {
    return text.empty() ? fmt::format("<{0}></{0}>", tag) : html_wrapper(tag, classes, escape_markup(text));
}

std::string html_wrapper(std::string_view tag, std::string_view classes, const std::string& markup) {
    const auto attribute = classes.empty() ? "" : fmt::format(" class=\"{}\"", classes);
    return markup.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, markup);
}

std::string html_table(const Table& table) {
    auto markup = table.caption.empty() ? "" : html_element("h3", "", table.caption);
    if (!table.rows.empty()) {
        std::string body;
        for (std::size_t row = 0; row < std::min(table.rows.size(), most_rows_on_page); ++row) {
            body += html_row(table, table.rows[row], "td", table.strong_rows.contains(row));
        }
        const auto head = html_wrapper("thead", "", html_row(table, table.heading, "th", false));
        markup += html_wrapper("div", "scrolls", html_wrapper("table", "", head + html_wrapper("tbody", "", body)));
    }
    if (table.rows.size() > most_rows_on_page) {
        markup += html_element("p", "note",
                               fmt::format("These are the first {} of {} rows.", most_rows_on_page, table.rows.size()));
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

std::string html_findings(std::span<const Finding> findings) {
    std::string items;
    for (const auto& finding : findings) {
        items += html_wrapper("li", "",
                              html_element("strong", "", finding.statement) + html_element("p", "", finding.evidence));
    }
    return html_wrapper("ul", "findings", items);
}

std::string html_chart(const Chart& chart, ChartWidth size) {
    constexpr double phone_width = 330;
    if (chart.empty()) {
        return "";
    }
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

std::string html_charts(const std::vector<Chart>& charts) {
    std::string large;
    std::string small;
    for (const auto prominence : {Prominence::main, Prominence::diagram, Prominence::detail}) {
        bool is_odd = std::ranges::count(charts, prominence, &Chart::prominence) % 2 == 1;
        for (const auto& chart : charts) {
            if (chart.prominence == prominence && prominence == Prominence::detail) {
                small += html_chart(chart, ChartWidth::third);
            } else if (chart.prominence == prominence) {
                large += html_chart(chart, std::exchange(is_odd, false) ? ChartWidth::full : ChartWidth::half);
            }
        }
    }
    return html_wrapper("div", "figures", large) + html_wrapper("div", "figures thirds", small);
}

std::string html_page(const Page& page, const Look& look) {
    const auto& title = look.title.empty() ? page.title : look.title;
    std::string contents;
    std::string sections;
    for (const auto& section : page.sections) {
        if (const auto& [heading, markup] = section; !markup.empty()) {
            const auto id = fmt::format("part-{}", 1 + (&section - page.sections.data()));
            contents += fmt::format(R"(<a href="#{}">{}</a>)", id, escape_markup(heading));
            sections += fmt::format("<section id=\"{}\">{}{}</section>\n", id, html_element("h2", "", heading), markup);
        }
    }
    std::string footer;
    for (const auto& line : page.credits) {
        footer += html_element("p", "", line);
    }
    footer +=
        html_element("p", "", "Report by slotbench " + version() + ". Point at a chart, or tap it, for the values.");
    const auto verdict = html_wrapper("div", fmt::format("card verdict {}", name_of(page.verdict)),
                                      html_element("strong", "", page.answer));
    return fmt::format(
        R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src blob:">
<title>{0} - slotbench</title>
<style>{1}</style>
<style media="{2}">{3}</style>
<style id="chart-style">{4}</style>
<style id="chart-dark" media="{2}">{5}</style>
</head>
<body>
{6}
<script>
{7}{8}</script>
</body>
</html>
)",
        escape_markup(title), page_css,
        look.theme == Theme::automatic ? "screen and (prefers-color-scheme: dark)"
        : look.theme == Theme::dark    ? "all"
                                       : "not all",
        dark_page_css, chart_css, dark_chart_css,
        html_wrapper("header", "", html_element("p", "subject", page.topic) + html_element("h1", "", title)) +
            html_wrapper(
                "main", "",
                verdict + folded_warnings(page.warnings) + page.lead_markup +
                    html_wrapper("nav", "", contents.empty() ? "" : html_element("b", "", "Contents") + contents) +
                    sections) +
            html_wrapper("footer", "", footer),
        tips_script, save_script);
}

}  // namespace slotbench::report
