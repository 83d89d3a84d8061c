#include "slotbench/report/text_table.hpp"

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::report {

void add_once(std::vector<std::string>& lines, const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) {
        lines.push_back(line);
    }
}

std::size_t count_lines(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count(text, '\n'));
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

}  // namespace slotbench::report
