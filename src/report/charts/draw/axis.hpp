#pragma once

#include <string>
#include <vector>

namespace slotbench::report {

/// A date is in seconds since 1970.
enum class Scale { linear, logarithmic, bytes, date };

struct Tick {
    double value = 0;
    std::string label;
};

/// Round limits and ticks for a range of values. A linear axis starts at zero; the others need values above it.
class Axis {
public:
    Axis(Scale scale, double least, double most, std::size_t most_ticks);

    /// From 0 at the low end to 1 at the high end. What lies beyond an end is held to it.
    [[nodiscard]] double share_of(double value) const;
    [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

private:
    void lay_out_linear(double most, std::size_t most_ticks);
    void lay_out_logarithmic(double least, double most, std::size_t most_ticks);
    void lay_out_dates(double least, double most, std::size_t most_ticks);
    void lay_out_bytes(double least, double most, std::size_t most_ticks);

    Scale scale_;
    double low_ = 0;
    double high_ = 1;
    std::vector<Tick> ticks_;
};

/// "2026-03-01", and " 14:00" after it if wanted. In UTC.
std::string date_text(double seconds, bool with_time);

}  // namespace slotbench::report
