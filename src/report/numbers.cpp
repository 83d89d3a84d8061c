#include "slotbench/report/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::report {
namespace {

std::string with_digits(double value, int digits) {
    const double size = std::abs(value);
    if (size == 0) {
        return "0";
    }
    if (!(size >= 1e-6 && size < 1e15)) {
        return fmt::format("{:.{}g}", value, digits);
    }
    const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size))));
    auto text = fmt::format("{:.{}f}", value, decimals);
    if (decimals > 0) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

}  // namespace

std::string format_value(double value) {
    return with_digits(value, 4);
}

std::string format_signed(double value) {
    return (value > 0 ? "+" : "") + format_value(value);
}

std::string format_margin(double half_width) {
    return with_digits(half_width, 2);
}

double rounded_within(double value, std::optional<double> half_width) {
    if (!half_width || !std::isnormal(*half_width)) {
        return value;
    }
    const double step = std::min(1.0, std::pow(10.0, std::floor(std::log10(std::abs(*half_width))) - 1));
    return std::round(value / step) * step;
}

std::string format_percent(double share) {
    return with_digits(100 * share, std::abs(share) < 0.1 ? 2 : 3) + " %";
}

std::string format_point(const results::Point& point, std::string_view unit) {
    if (point.status != results::Status::measured || !point.value) {
        return std::string(point.status == results::Status::measured ? "unknown" : results::name_of(point.status));
    }
    auto text = point.qualifier.empty() ? "" : printable(point.qualifier) + " ";
    if (point.range) {
        text = format_value(point.range->front()) + " to " + format_value(point.range->back());
    } else {
        text += format_value(*point.value);
    }
    if (point.ci95) {
        text += " ± " + format_margin((point.ci95->back() - point.ci95->front()) / 2);
    }
    return unit.empty() ? text : text + " " + printable(unit);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string position_text(const results::Point& point) {
    if (point.load_gb_per_s) {
        return format_value(*point.load_gb_per_s) + " GB/s";
    }
    return point.time_s ? format_value(*point.time_s) + " s" : format_size(point.size_bytes.value_or(0));
}

}  // namespace slotbench::report
