#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace slotbench::report {

enum class Align { left, right };

using Row = std::vector<std::string>;

void add_once(std::vector<std::string>& lines, const std::string& line);

std::size_t count_lines(std::string_view text);

/// Text broken at spaces into lines that `fits` accepts. A word that is too long has a line to itself.
std::vector<std::string> wrap_words(std::string_view text, const std::function<bool(std::string_view)>& fits);

}  // namespace slotbench::report
