#pragma once

#include <string>
#include <string_view>

// Each makes any bytes into one printable line that its format shows as text and nothing else.

namespace slotbench::report {

/// For HTML and SVG, in an element or a quoted attribute.
std::string escape_markup(std::string_view text);

/// For the middle of a line or a table's cell.
std::string escape_markdown(std::string_view text);

/// A whole cell, quoted if need be. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string escape_csv(std::string_view text);

/// The value of a label, to stand between quotes.
std::string escape_prometheus(std::string_view text);

}  // namespace slotbench::report
