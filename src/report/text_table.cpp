#include "slotbench/report/text_table.hpp"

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

std::string wrapped(std::string_view text, std::string_view lead) {
    constexpr std::size_t longest_line = 100;
    const auto safe = printable(text);
    const auto margin = display_width(lead);
    std::string lines(lead);
    auto used = margin;
    for (const auto word : split(safe, ' ')) {
        const auto length = display_width(word);
        if (used > margin && used + 1 + length > longest_line) {
            lines += '\n' + std::string(margin, ' ');
            used = margin;
        } else if (used > margin) {
            lines += ' ';
            ++used;
        }
        lines += word;
        used += length;
    }
    return lines + '\n';
}

}  // namespace slotbench::report
