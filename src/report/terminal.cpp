#include "slotbench/report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "slotbench/base/text.hpp"
#include "slotbench/report/warnings.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t longest_name = 20;

std::vector<std::string> lines_within(std::string_view text, std::size_t room) {
    return wrap_words(printable(text), [&](std::string_view line) { return display_width(line) <= room; });
}

std::size_t room_left(std::size_t width, std::size_t used) {
    return width > used ? width - used : 0;
}

bool goes_right(const std::vector<Align>& alignment, std::size_t column) {
    return column < alignment.size() && alignment[column] == Align::right;
}

/// Each column gets its widest cell. Then the one with the most to spare gives way, but no word, figure or short name
/// is broken.
std::vector<std::size_t> column_widths(const std::vector<Row>& rows, const std::vector<Align>& alignment,
                                       std::size_t room) {
    const auto columns = rows.empty() ? 0 : std::ranges::max(rows, {}, &Row::size).size();
    std::vector<std::size_t> widths(columns);
    std::vector<std::size_t> spare(columns);
    for (std::size_t column = 0; column < columns; ++column) {
        std::size_t least = 0;
        for (const auto& row : rows) {
            if (column + 1 < row.size() || row.size() == columns) {
                const auto cell = printable(row[column]);
                const bool is_short = column == 0 && cell.size() <= longest_name;
                const bool stays_whole = (goes_right(alignment, column) || is_short) && &row != &rows.front();
                widths[column] = std::max(widths[column], display_width(cell));
                for (const auto word : split(cell, stays_whole ? '\n' : ' ')) {
                    least = std::max(least, display_width(word));
                }
            }
        }
        spare[column] = room_left(widths[column], least);
    }
    auto total = std::reduce(widths.begin(), widths.end(), column_gap * room_left(columns, 1));
    for (; total > room && std::ranges::max(spare) > 0; --total) {
        const auto column = std::ranges::max_element(spare) - spare.begin();
        --spare[column];
        --widths[column];
    }
    return widths;
}

}  // namespace

Tone tone_of(results::Severity severity) {
    using enum results::Severity;
    return severity == fault        ? Tone::fault
           : severity == unreliable ? Tone::unreliable
           : severity == note       ? Tone::plain
                                    : Tone::warning;
}

Tone tone_of(results::Verdict verdict) {
    using enum results::Verdict;
    return verdict == fault     ? Tone::fault
           : verdict == ok      ? Tone::good
           : verdict == warning ? Tone::warning
                                : Tone::unreliable;
}

std::string Terminal::styled(std::string_view text, Tone tone) const {
    constexpr std::array codes{"", "1", "2", "32", "33", "35", "1;31"};
    const auto safe = printable(text);
    return colour && tone != Tone::plain
               ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), safe)
               : safe;
}

std::string Terminal::paragraph(std::string_view text, std::string_view lead, Tone tone) const {
    constexpr std::size_t longest_readable = 120;
    const auto margin = display_width(lead);
    std::string lines;
    for (const auto& line : lines_within(text, room_left(std::min(width, longest_readable), margin))) {
        lines += styled((lines.empty() ? std::string(lead) : std::string(margin, ' ')) + line, tone) + '\n';
    }
    return lines;
}

std::string Terminal::warnings(const std::vector<results::Warning>& warnings) const {
    std::string text;
    for (const auto& warning : warnings) {
        const auto word = severity_word(warning.severity) + ":";
        text += styled(word, tone_of(warning.severity)) + paragraph(warning.message, word + " ").substr(word.size());
    }
    return text;
}

std::string Terminal::table(const std::vector<Row>& rows, const std::vector<Align>& alignment, std::string_view indent,
                            const std::vector<Tone>& tones) const {
    const auto widths = column_widths(rows, alignment, room_left(width, indent.size()));
    std::string text;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto& row = rows[index];
        std::vector<std::string> lines;
        for (std::size_t column = 0, start = indent.size(); column < row.size(); ++column) {
            const bool runs_on = column + 1 == row.size() && row.size() < widths.size();
            const auto pieces = lines_within(row[column], runs_on ? room_left(width, start) : widths[column]);
            lines.resize(std::max(lines.size(), pieces.size()), std::string(indent));
            for (std::size_t line = 0; line < pieces.size(); ++line) {
                const auto slack = room_left(widths[column], display_width(pieces[line]));
                const auto begin = start + (goes_right(alignment, column) ? slack : 0);
                lines[line] += std::string(room_left(begin, display_width(lines[line])), ' ') + pieces[line];
            }
            start += widths[column] + column_gap;
        }
        for (auto& line : lines) {
            line.erase(line.find_last_not_of(' ') + 1);
            text += styled(line, index < tones.size() ? tones[index] : Tone::plain) + '\n';
        }
    }
    return text;
}

}  // namespace slotbench::report
