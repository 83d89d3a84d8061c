#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slotbench {

std::string_view trim(std::string_view text);

/// Empty pieces are kept, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);

/// One line of valid UTF-8 that cannot steer a terminal: control codes, bidirectional overrides and broken bytes
/// become U+FFFD.
std::string printable(std::string_view text);

/// How many columns of a terminal UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// One harmless path component of lower-case ASCII that FAT and Windows accept. Where letters had to be dropped,
/// a hash of the text keeps different names apart.
std::string file_name_from(std::string_view text);

/// The whole text as an integer, or nothing.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{} || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

}  // namespace slotbench
