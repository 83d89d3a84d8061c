#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace slotbench::report {

enum class Align { left, right };

using Row = std::vector<std::string>;

void add_once(std::vector<std::string>& lines, const std::string& line);

/// Rows in aligned columns for a terminal, each line after `indent` and with no space at its end. A heading is a row
/// like any other. Cells are made printable. Columns beyond `alignment` go left. The last cell of a row that is
/// shorter than the longest runs on without widening its column, which suits "skipped: the reason".
std::string text_table(const std::vector<Row>& rows, const std::vector<Align>& alignment = {},
                       std::string_view indent = "");

/// Text broken at spaces into lines that `fits` accepts. A word that is too long has a line to itself.
std::vector<std::string> wrap_words(std::string_view text, const std::function<bool(std::string_view)>& fits);

/// Printable text broken at spaces into lines of at most 100 characters, where its words allow. The first line starts
/// with `lead`, and the others with as many spaces.
std::string wrapped(std::string_view text, std::string_view lead = "");

}  // namespace slotbench::report
