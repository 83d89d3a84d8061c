#include "report/charts/draw/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "slotbench/base/sizes.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {
namespace {

/// The series ..., 0.5, 1, 2, 5, 10, ..., with 1 at index 0.
double round_number(int index) {
    constexpr std::array steps{1.0, 2.0, 5.0};
    const int decade = static_cast<int>(std::floor(index / 3.0));
    return steps.at(static_cast<std::size_t>(index - 3 * decade)) * std::pow(10.0, decade);
}

int index_at_or_above(double value) {
    int index = 3 * static_cast<int>(std::floor(std::log10(value)));
    while (round_number(index) < value * (1 - 1e-9)) {
        ++index;
    }
    return index;
}

int divided_up(int count, std::size_t parts) {
    return std::max(1, (count + static_cast<int>(parts) - 1) / static_cast<int>(parts));
}

}  // namespace

Axis::Axis(Scale scale, double least, double most, std::size_t most_ticks) : scale_(scale) {
    constexpr double smallest = 1e-12;
    constexpr double largest = 1e18;
    least = std::clamp(least, smallest, largest);
    most = std::clamp(most, least, largest);
    most_ticks = std::max<std::size_t>(2, most_ticks);
    if (scale == Scale::linear) {
        lay_out_linear(most > smallest ? most : 1, most_ticks);
    } else if (scale == Scale::date) {
        lay_out_dates(least, most, most_ticks);
    } else if (scale == Scale::logarithmic) {
        lay_out_logarithmic(least, most, most_ticks);
    } else {
        lay_out_bytes(std::max(1.0, least), std::max(1.0, most), most_ticks);
    }
}

void Axis::lay_out_linear(double most, std::size_t most_ticks) {
    const double step = round_number(index_at_or_above(most / static_cast<double>(most_ticks)));
    high_ = most * 1.04;
    for (int count = 0; count * step <= high_; ++count) {
        ticks_.push_back({count * step, format_value(count * step)});
    }
}

void Axis::lay_out_logarithmic(double least, double most, std::size_t most_ticks) {
    const int first = index_at_or_above(least * 0.97) - 1;
    const int last = index_at_or_above(most * 1.03);
    low_ = round_number(first);
    high_ = round_number(last);
    const int count = last - first + 1;
    const int stride = count <= static_cast<int>(most_ticks) ? 1 : 3 * divided_up(count / 3, most_ticks);
    for (int index = first; index <= last; ++index) {
        if (index % stride == 0) {
            ticks_.push_back({round_number(index), format_value(round_number(index))});
        }
    }
}

void Axis::lay_out_dates(double least, double most, std::size_t most_ticks) {
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    constexpr double day = 24 * hour;
    // The largest unit that the span exceeds, so that a tick always falls within it.
    const double span = most - least;
    const double unit = span > day ? day : span > hour ? hour : span > minute ? minute : 1;
    const double margin = std::max(0.5, 0.08 * span);
    low_ = least - margin;
    high_ = most + margin;
    const double room = static_cast<double>(most_ticks) * (unit < minute ? 0.8 : 1);  // seconds lengthen a label
    const double step = unit * std::ceil((high_ - low_) / unit / room);
    const double first = unit * std::ceil((least - margin / 4) / unit);
    for (int count = 0; first + count * step <= most + margin / 4; ++count) {
        const double time = first + count * step;
        const auto label =
            date_text(time, unit < day) + (unit < minute ? fmt::format(":{:02.0f}", std::fmod(time, minute)) : "");
        ticks_.push_back({time, unit < day ? label.substr(label.find('-') + 1) : label});
    }
}

std::string date_text(double seconds, bool with_time) {
    using namespace std::chrono;
    const sys_seconds time{std::chrono::seconds(std::llround(seconds))};
    const year_month_day date(floor<days>(time));
    const hh_mm_ss clock(time - floor<days>(time));
    return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day())) +
           (with_time ? fmt::format(" {:02}:{:02}", clock.hours().count(), clock.minutes().count()) : "");
}

void Axis::lay_out_bytes(double least, double most, std::size_t most_ticks) {
    const int first = static_cast<int>(std::floor(std::log2(least)));
    const int last = static_cast<int>(std::ceil(std::log2(most)));
    const double margin = std::max(0.25, 0.025 * (last - first));
    low_ = std::exp2(first - margin);
    high_ = std::exp2(last + margin);
    const int stride = divided_up(last - first + 1, most_ticks);
    for (int power = first; power <= last; power += stride) {
        ticks_.push_back({std::exp2(power), format_size(std::uint64_t{1} << power)});
    }
}

double Axis::share_of(double value) const {
    value = value >= low_ ? std::min(value, high_) : low_;
    return scale_ == Scale::linear || scale_ == Scale::date ? (value - low_) / (high_ - low_)
                                                            : std::log(value / low_) / std::log(high_ / low_);
}

}  // namespace slotbench::report
