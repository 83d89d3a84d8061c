#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "slotbench/results/point.hpp"

namespace slotbench::report {

/// Four significant digits, or all of the whole part, without zeros after the point: "1221", "569.7", "338", "0.2".
std::string format_value(double value);

/// The same with its sign: "+569.7", "-3.2", "0".
std::string format_signed(double value);

/// "1221 ± 2.9 ns" with half the width of the 95 % interval, "about 550 ns", or "3 to 3.5 Gbit/s".
/// A point without a value gives its status: "skipped". An empty unit is left out.
std::string format_point(const results::Point& point, std::string_view unit);

/// Half the width of an interval, to two significant digits: "2.9", "0.042", "130".
std::string format_margin(double half_width);

/// The value without the digits that lie beyond the two of its margin. With no margin it stays as it is.
double rounded_within(double value, std::optional<double> half_width);

/// A share as "87.5 %", "0.25 %" or "140 %".
std::string format_percent(double share);

/// "1 run", "3 runs".
std::string counted(std::size_t count, std::string_view noun);

/// A point's place on its curve: "4 KiB", "12.5 GB/s" or "30 s".
std::string position_text(const results::Point& point);

}  // namespace slotbench::report
