// Any bytes must become a harmless line and a harmless file name.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench;
    const std::string_view text(reinterpret_cast<const char*>(data), size);

    const auto line = printable(text);
    const auto is_control = [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; };
    if (printable(line) != line || std::ranges::any_of(line, is_control) || display_width(line) > size) {
        std::abort();
    }

    try {
        const auto decoded = decode_text(text);
        if (decoded.size() > 2 * size || decoded.find('\0') != std::string::npos) {
            std::abort();
        }
    } catch (const Error& error) {
        if (error.code() != ExitCode::bad_input) {
            std::abort();
        }
    }

    const auto name = file_name_from(text);
    if (name.empty() || name.size() > 100 || name.front() == '.' || name.front() == '-' || name.back() == '.' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
        std::abort();
    }

    const auto commas = static_cast<std::size_t>(std::ranges::count(text, ','));
    if (split(text, ',').size() != commas + 1 || trim(trim(text)) != trim(text)) {
        std::abort();
    }
    return 0;
}
