#include "report/sparkline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace slotbench::report {

std::string sparkline(const std::vector<std::optional<double>>& values, std::size_t width) {
    constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const auto count = std::min(width, values.size());
    std::vector<double> shown;
    double low = std::numeric_limits<double>::max();
    double high = 0;
    for (std::size_t bar = 0; bar < count; ++bar) {
        const auto edge = [&](std::size_t at) {
            return values.begin() + static_cast<std::ptrdiff_t>(at * values.size() / count);
        };
        shown.push_back(std::min_element(edge(bar), edge(bar + 1))->value_or(0));
        if (shown.back() > 0) {
            low = std::min(low, shown.back());
            high = std::max(high, shown.back());
        }
    }
    low = std::min(low, high / 2);
    std::string line;
    for (const double value : shown) {
        const double height = value > 0 ? std::log(value / low) / std::log(high / low) : 0;
        line += value > 0 ? bars.at(static_cast<std::size_t>(std::lround(height * (bars.size() - 1)))) : "·";
    }
    return line;
}

}  // namespace slotbench::report
