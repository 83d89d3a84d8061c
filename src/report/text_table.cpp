#include "slotbench/report/text_table.hpp"

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/report/terminal.hpp"

namespace slotbench::report {

void add_once(std::vector<std::string>& lines, const std::string& line) {
    if (std::ranges::find(lines, line) == lines.end()) {
        lines.push_back(line);
    }
}

std::string text_table(const std::vector<Row>& rows, const std::vector<Align>& alignment, std::string_view indent) {
    return Terminal().table(rows, alignment, indent);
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
    return Terminal().paragraph(text, lead);
}

}  // namespace slotbench::report
