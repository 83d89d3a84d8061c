#include "slotbench/base/text.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/encodings.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cstdint>

#include "slotbench/base/error.hpp"

namespace slotbench {
namespace {

std::u32string code_points_of(std::string_view text) {
    return utf8::utf8to32(utf8::replace_invalid(text));
}

bool steers_display(char32_t c) {
    return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xfffe || c == 0xffff;
}

bool takes_no_column(char32_t c) {
    return (c >= 0x300 && c <= 0x36f) || (c >= 0x200b && c <= 0x200f) || (c >= 0xfe00 && c <= 0xfe0f);
}

bool is_windows_device_name(std::string_view name) {
    const bool numbered = name.size() == 4 && name.back() >= '0' && name.back() <= '9';
    return name == "con" || name == "prn" || name == "aux" || name == "nul" ||
           (numbered && (name.starts_with("com") || name.starts_with("lpt")));
}

/// It names folders of stored results, so it cannot change.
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

std::string decode_text(std::string_view bytes) {
    rapidjson::MemoryStream stored(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(stored);
    struct {
        std::string text;
        void Put(char byte) { text += byte; }  // the name that RapidJSON calls
    } output;
    output.text.reserve(bytes.size());
    bool valid = true;
    while (valid && input.Peek() != 0) {
        valid = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output);
    }
    if (!valid) {
        const auto lines = split(output.text, '\n');
        throw Error(ExitCode::bad_input,
                    fmt::format("it is {}not UTF-8 or UTF-16 at line {}, column {}. Save it as UTF-8",
                                input.Peek() == 0 ? "cut short, or " : "", lines.size(),
                                code_points_of(lines.back()).size() + 1));
    }
    return std::move(output.text);
}

std::string printable(std::string_view text) {
    auto points = code_points_of(text);
    std::ranges::replace_if(points, steers_display, U'\uFFFD');
    return utf8::utf32to8(points);
}

std::size_t display_width(std::string_view text) {
    auto points = code_points_of(text);
    std::erase_if(points, takes_no_column);
    // fmt tells a width only by how much it pads.
    const auto letters = utf8::utf32to8(points);
    const auto room = 2 * points.size();
    return room - (fmt::formatted_size("{:{}}", letters, room) - letters.size());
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
