#include "slotbench/base/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench {
namespace {

[[noreturn]] void reject_size(std::string_view text, std::string_view cause) {
    throw Error(ExitCode::bad_input,
                fmt::format("the size '{}' {}. Try a list such as 4K,1M or a range such as 4K..256M.", text, cause));
}

std::optional<std::uint64_t> bytes_per_unit(const std::string& unit) {
    if (unit.empty() || unit == "b") {
        return 1;
    }
    const auto power = std::string_view("kmgt").find(unit.front());
    const auto suffix = unit.substr(1);
    if (power == std::string_view::npos || !(suffix.empty() || suffix == "b" || suffix == "ib")) {
        return std::nullopt;
    }
    return KiB << (10 * power);
}

}  // namespace

std::uint64_t parse_size(std::string_view text) {
    text = trim(text);
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error == std::errc::invalid_argument) {
        reject_size(text, "does not start with a whole number");
    }
    const auto unit = bytes_per_unit(to_lower(trim(text.substr(static_cast<std::size_t>(end - text.data())))));
    if (!unit) {
        reject_size(text, "is not a whole number followed by K, M, G or T");
    }
    if (error == std::errc::result_out_of_range || count > std::numeric_limits<std::int64_t>::max() / *unit) {
        reject_size(text, "is too large");
    }
    if (count == 0) {
        reject_size(text, "is zero");
    }
    return count * *unit;
}

std::vector<std::uint64_t> parse_size_list(std::string_view text) {
    std::vector<std::uint64_t> sizes;
    for (const auto item : split(text, ',')) {
        const auto dots = item.find("..");
        const auto first = parse_size(item.substr(0, dots));
        const auto last = dots == std::string_view::npos ? first : parse_size(item.substr(dots + 2));
        if (last < first) {
            reject_size(item, "is a range that runs backwards");
        }
        std::ranges::copy(doubling_sizes(first, last), std::back_inserter(sizes));
    }
    std::ranges::sort(sizes);
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

std::vector<std::uint64_t> doubling_sizes(std::uint64_t first, std::uint64_t last) {
    std::vector<std::uint64_t> sizes;
    for (auto size = first; size != 0 && size <= last; size *= 2) {
        sizes.push_back(size);
        if (size > last / 2) {
            break;
        }
    }
    return sizes;
}

std::string format_size(std::uint64_t size_bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    for (; size_bytes != 0 && size_bytes % KiB == 0 && unit + 1 < units.size(); ++unit) {
        size_bytes /= KiB;
    }
    return fmt::format("{} {}", size_bytes, units.at(unit));
}

}  // namespace slotbench
