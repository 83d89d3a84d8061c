#include "slotbench/analysis/pool.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/estimate.hpp"

namespace slotbench::analysis {
namespace {

using results::Point;
using Points = std::vector<const Point*>;

constexpr double normal_95 = 1.959964;

std::optional<double> half_width_of(const Point& point) {
    if (point.ci95) {
        return std::abs(point.ci95->back() - point.ci95->front()) / 2;
    }
    return point.samples.empty() ? std::nullopt : stats::estimate(point.samples).half_width;
}

/// Fills in the figure's value, interval and variances from the same point of several runs.
void average(const Points& points, Figure& figure) {
    std::vector<double> values;
    std::set<std::pair<double, std::optional<results::Interval>>> distinct;
    for (const auto* point : points) {
        values.push_back(point->value.value_or(0));
        distinct.emplace(values.back(), point->ci95);
        figure.within_variance +=
            std::pow(half_width_of(*point).value_or(0) / normal_95, 2) / static_cast<double>(points.size());
    }
    figure.point = *points.front();
    figure.point.samples = std::vector<double>();
    figure.value = values.front();
    figure.independent_runs = distinct.size();
    if (const auto count = static_cast<double>(distinct.size()); count > 1) {
        figure.between_variance = stats::variance(values);
        const double half_width = std::max(stats::student_t_95(count - 1) * std::sqrt(figure.between_variance / count),
                                           normal_95 * std::sqrt(figure.within_variance / count));
        figure.point.value = figure.value = stats::mean(values);
        figure.point.ci95 = results::Interval{figure.value - half_width, figure.value + half_width};
        figure.point.range.reset();
    }
    if (figure.published) {
        figure.point.ci95.reset();
    }
}

/// The range of n runs grows as 2 sqrt(2 ln n) standard deviations, and three more are beyond chance. A host's own
/// drift can reach a few percent, whatever the floor.
bool runs_disagree(const Figure& figure) {
    constexpr double least_share = 0.06;
    const double deviation = std::hypot(figure.floor() * figure.value, std::sqrt(figure.within_variance));
    const double deviations = 3 + 2 * std::sqrt(2 * std::log(static_cast<double>(figure.independent_runs)));
    const auto [low, high] = figure.extremes();
    return high - low > std::max(least_share * figure.value, deviations * deviation) || high > 2 * low;
}

void summarise_figure(Figure& figure) {
    Points headlines;
    for (const auto* entry : figure.entries) {
        headlines.push_back(&entry->headline.value());
    }
    average(headlines, figure);
    if (headlines.size() > 1 && runs_disagree(figure)) {
        std::ranges::sort(headlines, {}, [](const Point* point) { return point->value; });
        figure.disagree = true;
        figure.point.value = figure.value = headlines[(headlines.size() - 1) / 2]->value.value_or(0);
        figure.point.range = figure.extremes();
        figure.point.ci95.reset();
    }
}

std::string loaded_link_text(const results::Result& result) {
    return result.slot ? format_link(result.slot->link.load) : "";
}

auto pool_key(const results::Result& result) {
    // A label of the user's may stand for what no tool can see, such as a riser; a platform's name, for a peer.
    const auto attachment = result.slot ? result.slot->attachment : results::Attachment::unknown;
    return std::tuple(position_of(result), slot_name(result), attachment, conditions_of(result),
                      result.slot ? format_link(result.slot->link.best) : result.platform.name,
                      loaded_link_text(result), degraded_link(result).has_value(), result.benchmarks.empty());
}

/// The runs of a pool in the making. Runs of different benchmarks may join it, but not of one by different methods.
struct Members {
    std::vector<const Run*> runs;
    /// A GPU benchmark's headline has one meaning, but a host-to-host sweep may lack the usual size.
    std::map<BenchmarkKey, std::pair<Method, std::optional<std::uint64_t>>> methods;

    bool admit(const Run& run) {
        decltype(methods) own;
        for (const auto& entry : run.result.benchmarks) {
            if (entry.headline) {
                const auto size_bytes = entry.path.empty() ? std::nullopt : entry.headline->size_bytes;
                const auto& [key, method] =
                    *own.try_emplace(benchmark_key(entry), method_of(run.result, entry), size_bytes).first;
                if (const auto known = methods.find(key); known != methods.end() && known->second != method) {
                    return false;
                }
            }
        }
        methods.merge(own);
        runs.push_back(&run);
        return true;
    }
};

/// All that might tell a pool from another with its label, the most telling first.
std::vector<std::string> traits_of(const Pool& pool) {
    const auto& result = pool.result();
    std::vector<std::string> traits{gpu_model(result),
                                    gpu_model_and_id(result),
                                    platform_name(result),
                                    result.platform.machine.value_or("?"),
                                    result.device ? result.device->address.value_or("?") : "",
                                    loaded_link_text(result)};
    for (const auto& condition : conditions_of(result)) {
        constexpr std::size_t longest_shown = 32;
        traits.push_back(condition.value.size() > longest_shown ? "" : condition.name + " " + condition.value);
    }
    const auto imported = [](const Figure& figure) { return !figure.method.memory.empty(); };
    traits.emplace_back(std::ranges::any_of(pool.figures, imported) ? "CUDA's memory" : "Vulkan's memory");
    return traits;
}

void tell_apart(const std::vector<Pool*>& namesakes) {
    std::vector<std::vector<std::string>> traits;
    traits.reserve(namesakes.size());
    for (const auto* pool : namesakes) {
        traits.push_back(traits_of(*pool));
    }
    for (std::size_t trait = 0; trait < traits.front().size(); ++trait) {
        std::set<std::string_view> values;
        for (const auto& own : traits) {
            values.insert(own[trait]);
        }
        if (values.size() == namesakes.size() && !values.contains("")) {
            for (std::size_t i = 0; i < namesakes.size(); ++i) {
                namesakes[i]->label += " (" + traits[i][trait] + ")";
            }
            return;
        }
    }
    for (std::size_t i = 0; i < namesakes.size(); ++i) {
        namesakes[i]->label += fmt::format(" #{}", i + 1);
    }
}

}  // namespace

BenchmarkKey benchmark_key(const results::Benchmark& entry) {
    return {entry.name, entry.path, entry.direction};
}

std::string key_text(const BenchmarkKey& key) {
    const bool usual = key.direction.empty() || key.direction.starts_with("client");
    return key.name + (key.path.empty() ? "" : " " + key.path) + (usual ? "" : " " + key.direction);
}

bool Figure::lower_is_better() const {
    // A benchmark from a later release is not in the table.
    const auto better = spec().better == results::Better::unknown ? entry().better : spec().better;
    return better == results::Better::unknown ? !unit().ends_with("/s") : better == results::Better::lower;
}

double Figure::floor() const {
    constexpr double quick_floor_percent = 1.5;  // their spread on an H100 whose host had busy guests
    const bool quick = std::ranges::any_of(runs, [](const Run* run) { return run->result.options.quick; });
    return std::max(spec().floor_percent, quick ? quick_floor_percent : 0) / 100;
}

results::Interval Figure::extremes() const {
    const auto value_of = [](const results::Benchmark* each) { return each->headline.value().value.value_or(0); };
    const auto [low, high] = std::ranges::minmax(entries, {}, value_of);
    return {value_of(low), value_of(high)};
}

Figure Figure::newest_alone() const {
    Figure newest{
        .key = key, .entries = {entries.back()}, .published = published, .method = method, .runs = {runs.back()}};
    summarise_figure(newest);
    return newest;
}

const Figure* Pool::find(std::string_view name) const {
    const auto found = std::ranges::find_if(figures, [&](const Figure& figure) { return figure.key.name == name; });
    return found == figures.end() ? nullptr : &*found;
}

const Figure* Pool::find_steady(std::string_view name) const {
    const auto* figure = find(name);
    return figure != nullptr && !figure->disagree ? figure : nullptr;
}

std::optional<results::Warning> disagreement_in(const Pool& pool) {
    constexpr std::size_t most_named = 4;
    std::vector<std::string> ranges;
    for (const auto& figure : pool.figures) {
        if (const auto [low, high] = figure.extremes(); figure.disagree) {
            ranges.push_back(fmt::format("{} {:g} to {:g} {}", key_text(figure.key), results::rounded(low, 4),
                                         results::rounded(high, 4), figure.unit()));
        }
    }
    if (ranges.size() > most_named) {
        ranges[most_named - 1] = fmt::format("and {} more benchmarks", ranges.size() - most_named + 1);
        ranges.resize(most_named);
    }
    if (ranges.empty()) {
        return std::nullopt;
    }
    return results::Warning("runs_disagree", fmt::format("The {} runs in “{}” disagree, so they were not averaged: {}. "
                                                         "Something changed between them, or one was disturbed.",
                                                         pool.runs.size(), pool.label, fmt::join(ranges, ", ")));
}

std::optional<double> position_of(const Point& point) {
    if (point.load_gb_per_s || point.time_s) {
        const double position = point.load_gb_per_s.value_or(point.time_s.value_or(0));
        return position >= 0 && position <= 1e15 ? std::optional(position) : std::nullopt;
    }
    return point.size_bytes.value_or(0) > 0 ? std::optional(static_cast<double>(point.size_bytes.value_or(0)))
                                            : std::nullopt;
}

std::vector<Point> curve_of(const Figure& figure) {
    std::map<double, Points> by_position;
    std::list<std::vector<Point>> curves;
    for (std::size_t index = 0; index < figure.entries.size(); ++index) {
        const auto* entry = figure.entries[index];
        if (figure.disagree && (!curves.empty() || entry->headline.value().value != figure.value)) {
            continue;
        }
        for (const auto& point : curves.emplace_back(points_of(*figure.runs[index], *entry))) {
            // Loads and times are never quite the same twice, so such points cannot be merged.
            const bool wanted =
                figure.disagree || entry == figure.entries.back() || !(point.load_gb_per_s || point.time_s);
            if (const auto position = position_of(point); wanted && position && usable_value(point)) {
                by_position[*position].push_back(&point);
            }
        }
    }
    std::vector<Point> curve;
    curve.reserve(by_position.size());
    for (const auto& [position, points] : by_position) {
        Figure merged;
        average(points, merged);
        curve.push_back(std::move(merged.point));
    }
    return curve;
}

Pool pool_of(std::vector<const Run*> runs) {
    Pool pool{.runs = std::move(runs)};
    pool.label = slot_name(pool.result());
    if (pool.runs.front()->is_unmeasured()) {
        const auto address = position_of(pool.result()).address;
        pool.label = (pool.result().slot ? pool.label + " at " : "") + address + " (not measured)";
    }
    std::map<BenchmarkKey, std::size_t> places;
    std::map<BenchmarkKey, Figure> doubted;
    std::set<std::tuple<BenchmarkKey, std::optional<std::string>, std::optional<std::uint64_t>, std::optional<double>,
                        std::optional<results::Interval>>>
        taken;  // so that a copy of a file counts once
    for (const auto* run : pool.runs) {
        const auto& result = run->result;
        for (const auto& entry : result.benchmarks) {
            const auto key = benchmark_key(entry);
            if (entry.status != results::Status::measured || !entry.headline || !usable_value(*entry.headline) ||
                !taken.emplace(key, result.time, result.seed, entry.headline->value, entry.headline->ci95).second) {
                continue;
            }
            Figure alone{.key = key,
                         .entries = {&entry},
                         .published = result.source == results::Source::published,
                         .method = method_of(result, entry),
                         .runs = {run},
                         .doubt = result.doubt(entry)};
            if (alone.doubt != nullptr) {
                doubted[key] = std::move(alone);
            } else if (const auto [place, is_new] = places.try_emplace(key, places.size()); is_new) {
                pool.figures.push_back(std::move(alone));
            } else if (auto& figure = pool.figures[place->second]; entry.unit == figure.unit()) {
                figure.entries.push_back(&entry);
                figure.runs.push_back(run);
            }
        }
    }
    for (auto& [key, figure] : doubted) {
        summarise_figure(pool.unreliable.emplace_back(std::move(figure)));
    }
    pool.figures.shrink_to_fit();
    std::ranges::for_each(pool.figures, summarise_figure);
    return pool;
}

std::vector<Pool> pools_of(std::vector<const Run*> runs) {
    sort_by_time(runs);
    std::map<decltype(pool_key({})), std::vector<std::size_t>> places;
    std::vector<Members> members;
    for (const auto* run : runs) {
        auto& fitting = places[pool_key(run->result)];
        if (std::ranges::none_of(fitting, [&](std::size_t place) { return members[place].admit(*run); })) {
            fitting.push_back(members.size());
            members.emplace_back().admit(*run);
        }
    }
    std::ranges::stable_sort(members, [](const Members& a, const Members& b) {
        const auto& first = *a.runs.front();
        const auto& second = *b.runs.front();
        // A GPU without figures can be no baseline.
        return first.is_unmeasured() != second.is_unmeasured() ? second.is_unmeasured()
                                                               : is_nearer_cpu(first.result, second.result);
    });
    std::vector<Pool> pools;
    pools.reserve(members.size());
    for (auto& each : members) {
        pools.push_back(pool_of(std::move(each.runs)));
    }
    make_labels_distinct(pools);
    return pools;
}

void make_labels_distinct(std::span<Pool> pools) {
    std::map<std::string, std::vector<Pool*>> by_label;
    for (auto& pool : pools) {
        by_label[pool.label].push_back(&pool);
    }
    for (const auto& [label, namesakes] : by_label) {
        if (namesakes.size() > 1) {
            tell_apart(namesakes);
        }
    }
}

}  // namespace slotbench::analysis
