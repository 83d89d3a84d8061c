#include "slotbench/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace slotbench {
namespace {

struct CodePoint {
    char32_t value;
    std::size_t length;
};

std::optional<CodePoint> decode_utf8(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return CodePoint{lead, 1};
    }
    const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < length) {
        return std::nullopt;
    }
    char32_t value = lead & (0x7fU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((static_cast<unsigned char>(byte) & 0xc0U) != 0x80) {
            return std::nullopt;
        }
        value = value << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
    if (value < least_of_length.at(length) || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff)) {
        return std::nullopt;
    }
    return CodePoint{value, length};
}

bool steers_display(char32_t c) {
    return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

/// The main blocks of combining and of wide characters. wcwidth depends on the locale, and Windows has none.
std::size_t columns_of(char32_t c) {
    const auto in = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    if (in(0x300, 0x36f) || in(0x200b, 0x200f) || in(0x3099, 0x309a) || in(0xfe00, 0xfe0f)) {
        return 0;
    }
    const bool wide = in(0x2e80, 0xa4cf) || in(0xac00, 0xd7a3) || in(0xf900, 0xfaff) || in(0xff01, 0xff60) ||
                      in(0x1f300, 0x1faff) || in(0x20000, 0x3fffd);
    return wide ? 2 : 1;
}

bool is_windows_device_name(std::string_view name) {
    const bool numbered = name.size() == 4 && name.back() >= '0' && name.back() <= '9';
    return name == "con" || name == "prn" || name == "aux" || name == "nul" ||
           (numbered && (name.starts_with("com") || name.starts_with("lpt")));
}

std::uint32_t fnv1a(std::string_view text) {
    std::uint32_t hash = 2166136261U;
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    return hash;
}

}  // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    const auto first = text.find_first_not_of(space);
    return first == std::string_view::npos ? text.substr(text.size())
                                           : text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const auto point = decode_utf8(text);
        const auto length = point ? point->length : 1;
        safe += point && !steers_display(point->value) ? text.substr(0, length) : "\uFFFD";
        text.remove_prefix(length);
    }
    return safe;
}

std::size_t display_width(std::string_view text) {
    std::size_t columns = 0;
    while (!text.empty()) {
        const auto point = decode_utf8(text).value_or(CodePoint{0xfffd, 1});
        columns += columns_of(point.value);
        text.remove_prefix(point.length);
    }
    return columns;
}

std::string file_name_from(std::string_view text) {
    constexpr std::size_t longest = 64;
    std::string name;
    bool lost_letters = false;
    for (const char c : to_lower(text)) {
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
            name += c;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
        lost_letters = lost_letters || static_cast<unsigned char>(c) >= 0x80;
    }
    lost_letters = lost_letters || name.size() > longest;
    name.resize(std::min(name.size(), longest));
    if (name.ends_with('-')) {
        name.pop_back();
    }
    if (name.empty() || lost_letters || is_windows_device_name(name)) {
        name += fmt::format("{}{:08x}", name.empty() ? "" : "-", fnv1a(text));
    }
    return name;
}

}  // namespace slotbench
