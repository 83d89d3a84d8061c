#include "slotbench/results/sampled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::results {

double rounded(double value, int digits) {
    return parse_number<double>(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

Point point_from(std::span<const double> samples, std::optional<stats::Stop> stop, double trim) {
    if (samples.empty() || !std::ranges::all_of(samples, [](double sample) { return std::isfinite(sample); })) {
        throw Error(ExitCode::failed, "the clock gave no usable samples");
    }
    Point point;
    std::ranges::transform(samples, std::back_inserter(point.samples), [](double sample) { return rounded(sample); });
    const auto estimate = stats::estimate(point.samples, trim);
    point.value = rounded(estimate.value);
    if (const auto half_width = estimate.half_width) {
        point.ci95 = Interval{rounded(estimate.value - *half_width), rounded(estimate.value + *half_width)};
    }
    if (stop) {
        point.stopped_by = *stop == stats::Stop::precision ? StoppedBy::precision : StoppedBy::time_budget;
    }
    return point;
}

Point skipped_point(std::uint64_t size_bytes, std::string reason) {
    Point point;
    point.size_bytes = size_bytes;
    point.status = Status::skipped;
    point.reason = std::move(reason);
    return point;
}

Percentiles percentiles_of(std::span<const double> values) {
    const auto ordered = stats::sorted(values);
    const auto at = [&](double fraction) { return rounded(stats::quantile(ordered, fraction)); };
    return {at(0.5), at(0.99), at(0.999)};
}

std::vector<Bin> histogram_of(std::span<const double> values) {
    constexpr std::size_t bin_count = 48;
    const auto ordered = stats::sorted(values);
    const auto first_positive = std::ranges::upper_bound(ordered, 0.0);
    if (first_positive == ordered.end()) {
        return {};
    }
    const double low = *first_positive;
    const double ratio = std::pow(std::max(ordered.back() / low, 1.05), 1.0 / bin_count);
    std::vector<Bin> bins;
    auto next = ordered.begin();
    for (std::size_t index = 0; index < bin_count; ++index) {
        const double high = rounded(low * std::pow(ratio, static_cast<double>(index + 1)));
        const auto end = index + 1 == bin_count ? ordered.end() : std::lower_bound(next, ordered.end(), high);
        bins.push_back({bins.empty() ? rounded(low) : bins.back().high, high, static_cast<std::uint64_t>(end - next)});
        next = end;
    }
    return bins;
}

}  // namespace slotbench::results
