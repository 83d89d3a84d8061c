#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/report/text_table.hpp"
#include "slotbench/results/machine_check.hpp"

namespace slotbench::report {

/// Colour means severity and nothing else.
enum class Tone { plain, bold, faint, good, warning, unreliable, fault };

Tone tone_of(results::Severity severity);
Tone tone_of(results::Verdict verdict);

/// Lays text out for one window. All text is made printable, so a name cannot steer the terminal.
struct Terminal {
    std::size_t width = 100;
    bool colour = false;

    /// Part of a line, neither wrapped nor ended.
    [[nodiscard]] std::string styled(std::string_view text, Tone tone) const;

    /// Wrapped lines. The first starts with `lead`, and the others with as many spaces.
    [[nodiscard]] std::string paragraph(std::string_view text, std::string_view lead = "",
                                        Tone tone = Tone::plain) const;

    /// A paragraph for each, after its severity in colour.
    [[nodiscard]] std::string warnings(const std::vector<results::Warning>& warnings) const;

    /// Rows in aligned columns, whose cells wrap where the window is too narrow. A heading is a row like any other.
    /// Columns beyond `alignment` go left, and rows beyond `tones` are plain. The last cell of a row that is shorter
    /// than the longest runs on without widening its column, which suits "skipped: the reason".
    [[nodiscard]] std::string table(const std::vector<Row>& rows, const std::vector<Align>& alignment = {},
                                    std::string_view indent = "", const std::vector<Tone>& tones = {}) const;
};

}  // namespace slotbench::report
