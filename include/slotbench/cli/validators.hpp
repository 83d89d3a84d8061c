#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <limits>
#include <string>

#include "slotbench/base/text.hpp"

namespace slotbench::cli {

/// For `Option::transform`: a decimal number within the bounds, which may end in `unit`, as in "5%". The bounds' type
/// says whether it must be whole. The text is written anew, since CLI11 alone would read 010 as eight.
template <class Number>
CLI::Validator number_between(Number least, Number most = std::numeric_limits<Number>::max(),
                              std::string_view unit = "") {
    const auto rewrite = [=](std::string& text) {
        const auto digits = std::string_view(text).substr(0, text.size() - (text.ends_with(unit) ? unit.size() : 0));
        const auto number = parse_number<Number>(trim(digits));
        if (number >= least && number <= most) {
            text = fmt::format("{}", number.value_or(least));
            return std::string();
        }
        const bool whole = std::is_integral_v<Number>;
        const bool unbounded = !whole && most == std::numeric_limits<Number>::max();
        return fmt::format("give a {}number from {}{}, not '{}'", whole ? "whole " : "", least,
                           unbounded ? " upwards" : fmt::format(" to {}", most), text);
    };
    return {rewrite, ""};
}

inline CLI::Validator not_blank() {
    return {[](const std::string& text) { return std::string(trim(text).empty() ? "it must not be blank" : ""); }, ""};
}

}  // namespace slotbench::cli
