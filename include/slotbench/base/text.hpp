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

/// A text file's bytes as UTF-8 with no byte order mark. It may be stored as UTF-8, UTF-16 or UTF-32. Anything else
/// throws Error(bad_input) with its place.
std::string decode_text(std::string_view bytes);

/// One line of valid UTF-8 that cannot steer a terminal: control codes, bidirectional overrides and broken bytes
/// become U+FFFD.
std::string printable(std::string_view text);

/// How many columns of a terminal UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// One harmless path component of lower-case ASCII that FAT and Windows accept. Where letters had to be dropped,
/// a hash of the text keeps different names apart.
std::string file_name_from(std::string_view text);

/// The whole text as a number, or nothing. An integer may be given its base.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    return parse_number<Integer>(text, base);
}

}  // namespace slotbench
