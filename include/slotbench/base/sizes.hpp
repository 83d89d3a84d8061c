#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slotbench {

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;

/// Reads "512", "4K", "4kb" or "4KiB"; every unit is a power of 1024. Throws Error(bad_input).
std::uint64_t parse_size(std::string_view text);

/// Reads sizes and doubling ranges, as in "512,4K..256M". The result is sorted and has no repeats.
std::vector<std::uint64_t> parse_size_list(std::string_view text);

/// `first`, twice that, and so on, up to and including `last`.
std::vector<std::uint64_t> doubling_sizes(std::uint64_t first, std::uint64_t last);

/// The exact size in the largest unit that divides it: "4 KiB", "1500 B".
std::string format_size(std::uint64_t size_bytes);

inline std::uint64_t round_down(std::uint64_t value, std::uint64_t unit) {
    return value / unit * unit;
}

inline std::uint64_t divide_up(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit;
}

}  // namespace slotbench
