#include "slotbench/results/encoding.hpp"

#include <optional>

namespace slotbench::results {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
    std::size_t unit_bytes;
    bool big_endian;

    [[nodiscard]] char32_t unit_at(std::string_view bytes, std::size_t offset) const {
        char32_t unit = 0;
        for (std::size_t i = 0; i < unit_bytes; ++i) {
            unit = unit << 8U | static_cast<unsigned char>(bytes[offset + (big_endian ? i : unit_bytes - 1 - i)]);
        }
        return unit;
    }
};

std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
    for (const auto encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
        const auto first = bytes.size() < encoding.unit_bytes ? 0 : encoding.unit_at(bytes, 0);
        if (first == 0xfeff || (first > 0 && first < 0x80)) {
            return encoding;
        }
    }
    return std::nullopt;
}

void append_utf8(std::string& text, char32_t c) {
    if (c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff)) {
        c = 0xfffd;
    }
    const unsigned trailing = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    text += static_cast<char>(trailing == 0 ? c : (0xff80U >> trailing) | (c >> (6 * trailing)));
    for (auto left = trailing; left > 0; --left) {
        text += static_cast<char>(0x80U | ((c >> (6 * (left - 1))) & 0x3fU));
    }
}

std::string utf8_from_wide(std::string_view bytes, WideEncoding encoding) {
    const auto step = encoding.unit_bytes;
    std::string text;
    for (std::size_t offset = 0; offset + step <= bytes.size(); offset += step) {
        auto c = encoding.unit_at(bytes, offset);
        if (c >= 0xd800 && c <= 0xdbff && offset + 2 * step <= bytes.size()) {
            if (const auto low = encoding.unit_at(bytes, offset + step); low >= 0xdc00 && low <= 0xdfff) {
                c = 0x10000 + ((c - 0xd800) << 10U) + (low - 0xdc00);
                offset += step;
            }
        }
        append_utf8(text, c);
    }
    return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
    constexpr auto mark = "\xef\xbb\xbf"sv;
    const auto encoding = wide_encoding_of(bytes);
    auto text = encoding ? utf8_from_wide(bytes, *encoding) : std::string(bytes);
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string utf8_from_windows_1252(std::string_view bytes) {
    constexpr auto from_0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ"sv;
    static_assert(from_0x80.size() == 0x20);
    std::string text;
    for (const char byte : bytes) {
        const char32_t c = static_cast<unsigned char>(byte);
        append_utf8(text, c >= 0x80 && c < 0xa0 ? from_0x80[c - 0x80] : c);
    }
    return text;
}

}  // namespace slotbench::results
