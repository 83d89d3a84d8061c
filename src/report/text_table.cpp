#include "slotbench/report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::report {
namespace {

std::vector<std::size_t> column_widths(const std::vector<Row>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
    }
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool runs_on = column + 1 == row.size() && row.size() < widths.size();
            widths[column] = std::max(widths[column], runs_on ? 0 : display_width(printable(row[column])));
        }
    }
    return widths;
}

}  // namespace

void add_once(std::vector<std::string>& lines, const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) {
        lines.push_back(line);
    }
}

std::string text_table(const std::vector<Row>& rows, const std::vector<Align>& alignment, std::string_view indent) {
    const auto widths = column_widths(rows);
    std::string text;
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const auto cell = printable(row[column]);
            const std::string padding(widths[column] - std::min(widths[column], display_width(cell)), ' ');
            const bool right = column < alignment.size() && alignment[column] == Align::right;
            line += (right ? padding + cell : cell + padding) + "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + '\n';
    }
    return text;
}

std::vector<std::string> wrap_words(std::string_view text, const std::function<bool(std::string_view)>& fits) {
    std::vector<std::string> lines;
    for (const auto word : split(text, ' ')) {
        if (!lines.empty() && fits(lines.back() + ' ' + std::string(word))) {
            lines.back() += ' ' + std::string(word);
        } else {
            lines.emplace_back(word);
        }
    }
    return lines;
}

std::string wrapped(std::string_view text, std::string_view lead) {
    constexpr std::size_t longest_line = 100;
    const auto margin = display_width(lead);
    const auto fits = [&](std::string_view line) { return margin + display_width(line) <= longest_line; };
    return fmt::format("{}{}\n", lead, fmt::join(wrap_words(printable(text), fits), '\n' + std::string(margin, ' ')));
}

}  // namespace slotbench::report
