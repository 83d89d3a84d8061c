#include "slotbench/results/time.hpp"

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::results {
namespace {

/// In the pattern, 0 stands for any digit, + for either sign, and T also for a space.
bool fits_pattern(std::string_view text, std::string_view pattern) {
    return std::ranges::equal(text, pattern, [](char c, char wanted) {
        return c == wanted || (wanted == '0' && c >= '0' && c <= '9') || (wanted == '+' && c == '-') ||
               (wanted == 'T' && c == ' ');
    });
}

}  // namespace

std::optional<std::chrono::sys_seconds> parse_time(std::string_view text) {
    using namespace std::chrono;
    constexpr std::string_view local = "0000-00-00T00:00:00";
    const auto zone = text.substr(std::min(text.find_first_not_of(".0123456789", local.size()), text.size()));
    if (!fits_pattern(text.substr(0, local.size()), local) ||
        !(zone == "Z" || fits_pattern(zone, "+00:00") || fits_pattern(zone, "+0000"))) {
        return std::nullopt;
    }
    const auto number = [](std::string_view from, std::size_t at, std::size_t digits = 2) {
        return parse_integer<int>(from.substr(at, digits)).value_or(0);
    };
    const auto date = year(number(text, 0, 4)) / number(text, 5) / number(text, 8);
    if (!date.ok()) {
        return std::nullopt;
    }
    const auto offset = zone == "Z" ? minutes(0) : hours(number(zone, 1)) + minutes(number(zone, zone.size() - 2));
    return sys_days(date) + hours(number(text, 11)) + minutes(number(text, 14)) + seconds(number(text, 17)) -
           (zone.front() == '-' ? -offset : offset);
}

}  // namespace slotbench::results
