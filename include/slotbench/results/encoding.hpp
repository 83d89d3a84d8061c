#pragma once

#include <string>
#include <string_view>

namespace slotbench::results {

/// JSON as editors and shells save it, in UTF-8 with no byte order mark. UTF-16 and UTF-32 of either byte order are
/// told by their mark or by the zero bytes beside the first character. Anything else is taken to be UTF-8 already.
std::string to_utf8(std::string_view bytes);

/// What Notepad and Windows PowerShell call ANSI in western countries.
std::string utf8_from_windows_1252(std::string_view bytes);

}  // namespace slotbench::results
