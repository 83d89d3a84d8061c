#include <algorithm>
#include <cmath>

#include "slotbench/analysis/findings.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::analysis {
namespace {

/// A load that takes less than this share of a miss was answered by a cache.
constexpr double hit_share_of_miss = 0.7;

/// Partly, where the cache for VRAM has a level that host memory lacks.
Answer host_caching(const Pool& pool, bool caches) {
    constexpr std::uint64_t cache_level_ratio = 8;
    const auto host = cache_plateaus(pool.find_steady(main_benchmark));
    const auto vram = cache_plateaus(pool.find_steady("gpu-vram-latency"));
    const bool partly =
        !host.empty() && !vram.empty() && vram.back().last_bytes / cache_level_ratio >= host.back().last_bytes;
    return !caches ? Answer::no : partly ? Answer::partly : Answer::yes;
}

/// Partly, where they are held down in L2 but not in the first cache.
Answer hits_are_held_down(const Pool& pool, const Figure& host, const Figure& vram) {
    constexpr double least_share_of_vram = 0.6;
    if (host.value < least_share_of_vram * vram.value) {
        return shows_cache_hits(pool) ? Answer::yes : Answer::unsure;
    }
    if (host_caching(pool, true) == Answer::partly) {  // as with CUDA's memory, which bypasses L2
        return Answer::no;
    }
    const double in_l2 = host.entry().l2_plateau_gb_per_s.value_or(0);
    return in_l2 > 0 && in_l2 < least_share_of_vram * vram.entry().l2_plateau_gb_per_s.value_or(0) ? Answer::partly
                                                                                                   : Answer::no;
}

Findings findings_of_slot(const Pool& pool) {
    Findings findings;
    const bool degraded = degraded_link(pool.result()).has_value();
    const auto* latency = pool.find_steady(main_benchmark);
    if (latency != nullptr && latency->unit() == "ns" && is_fair_to_rank(pool)) {
        findings.push_back(rank_among_boards(pool, nullptr, latency->value));
        findings.back().figures = {latency};
    }
    const auto upload_rate = [](const Figure& each) {
        return each.spec().family == results::Family::upload && !each.disagree && each.unit() == "GB/s" ? each.value
                                                                                                        : 0;
    };
    if (const auto best = std::ranges::max_element(pool.figures, {}, upload_rate);
        best != pool.figures.end() && upload_rate(*best) > 0) {
        findings.push_back({.topic = Topic::upload, .pool = &pool, .figures = {&*best}});
    }
    const auto caches = caches_host_memory(pool);
    if (caches) {
        findings.push_back({Topic::host_caching, &pool, nullptr, host_caching(pool, *caches), {latency}});
    }
    const auto* host = pool.find_steady("gpu-host-bandwidth");
    const auto* vram = pool.find_steady("gpu-vram-bandwidth");
    if (host != nullptr && vram != nullptr && host->unit() == vram->unit() && caches != false && !degraded) {
        findings.push_back(
            {Topic::hit_bandwidth, &pool, nullptr, hits_are_held_down(pool, *host, *vram), {host, vram}});
    }
    if (const auto* cpu_side = pool.find_steady("cpu-vram-latency");
        latency != nullptr && cpu_side != nullptr && latency->unit() == cpu_side->unit()) {
        constexpr double widest_ratio = 1.5;
        const bool agrees =
            std::max(cpu_side->value / latency->value, latency->value / cpu_side->value) <= widest_ratio;
        findings.push_back({Topic::cpu_probe, &pool, nullptr, agrees ? Answer::yes : Answer::no, {cpu_side, latency}});
    }
    return findings;
}

bool has_cpu_times(const Figure& figure) {
    const auto& cost = figure.point.net;
    return cost && cost->sender_cpu_us_per_kib > 0.0 && cost->receiver_cpu_us_per_kib > 0.0;
}

Finding rank_among_interconnects(const Pool& pool, const Figure& stream) {
    Finding rank{.topic = Topic::standing, .pool = &pool, .figures = {&stream}};
    for (const auto& group : published_study()) {
        const auto* rival = group.pools.front().find(stream.key.name);
        if (rival != nullptr && rival->unit() == stream.unit() && rival->point.size_bytes == stream.point.size_bytes) {
            rank.rivals.push_back({rival->value, &group, rival});
        }
    }
    std::ranges::sort(rank.rivals, {}, &Rival::value);
    return rank;
}

Findings findings_of_paths(const Pool& pool) {
    constexpr std::size_t most_paths = 6;
    std::vector<const Figure*> streams;
    for (const auto& figure : pool.figures) {
        if (figure.key.name == "net-stream" && !figure.disagree && streams.size() < most_paths) {
            streams.push_back(&figure);
        }
    }
    const auto is_peer = [](const Figure* figure) { return figure->key.path != "loopback"; };
    std::stable_partition(streams.begin(), streams.end(), is_peer);
    Findings findings;
    for (const auto* stream : streams) {
        findings.push_back({.topic = Topic::net_throughput, .pool = &pool, .figures = {stream}});
        const auto loopback = std::ranges::find(
            pool.figures, BenchmarkKey{"net-stream", "loopback", stream->key.direction}, &Figure::key);
        if (is_peer(stream) && loopback != pool.figures.end() && loopback->unit() == stream->unit()) {
            findings.back().figures.push_back(&*loopback);
        }
        const auto raw = std::ranges::find(
            pool.figures, BenchmarkKey{"net-raw", stream->key.path, stream->key.direction}, &Figure::key);
        if (raw != pool.figures.end() && has_cpu_times(*raw) && has_cpu_times(*stream)) {
            findings.push_back({.topic = Topic::net_raw, .pool = &pool, .figures = {&*raw, stream}});
        }
    }
    if (!streams.empty() && is_peer(streams.front())) {
        if (auto rank = rank_among_interconnects(pool, *streams.front()); !rank.rivals.empty()) {
            findings.push_back(std::move(rank));
        }
    }
    return findings;
}

}  // namespace

Findings faults_of(const Pool& pool) {
    Findings findings;
    if (degraded_link(pool.result())) {
        findings.push_back({Topic::degraded_link, &pool});
    }
    for (const auto* run : pool.runs) {
        for (const auto& entry : run->result.benchmarks) {
            if (entry.data_errors > 0U && run->result.device) {
                findings.push_back({.topic = Topic::errors, .pool = &pool, .damaged = &entry});
                return findings;
            }
        }
    }
    return findings;
}

Findings findings_of(const Pool& pool) {
    const auto& result = pool.result();
    if (result.source == results::Source::published || (result.device && !crosses_pcie(result))) {
        return {};
    }
    return result.device ? findings_of_slot(pool) : findings_of_paths(pool);
}

bool is_fair_to_rank(const Pool& pool) {
    using enum results::Attachment;
    constexpr auto largest_desktop_card = 32 * GiB;
    const auto& result = pool.result();
    const auto cpu_is = [&](const char* family) {
        return result.platform.cpu.value_or("").find(family) != std::string::npos;
    };
    const auto attachment = result.slot ? result.slot->attachment : unknown;
    return result.source != results::Source::published && result.slot && result.device && !degraded_link(result) &&
           (attachment == cpu || attachment == chipset || attachment == northbridge) &&
           result.slot->switch_hops.value_or(0) == 0 && result.device->vram_bytes.value_or(0) <= largest_desktop_card &&
           !cpu_is("Xeon") && !cpu_is("EPYC");
}

Finding rank_among_boards(const Pool& pool, const Comparison* comparison, double latency_ns) {
    const auto& slot = pool.result().slot;
    Finding rank{Topic::standing, &pool, comparison};
    const auto& own = *pool.find(main_benchmark);
    const double margin =
        comparison != nullptr
            ? comparison->find(main_benchmark)->half_width.value_or(0)
            : 2 * std::hypot(own.floor() * own.value, std::sqrt(std::max(own.within_variance, own.between_variance)));
    for (const auto& group : published_study()) {
        if (const auto* cost = group.comparisons.empty() ? nullptr : group.comparisons[0].find(main_benchmark)) {
            const auto* figure =
                slot && slot->attachment == results::Attachment::chipset ? cost->other : cost->baseline;
            const double value = comparison != nullptr ? cost->delta : figure->value;
            // Two boards' baselines are derived from one published figure.
            if (comparison != nullptr || figure->point.derived.empty() ||
                std::ranges::count(rank.rivals, value, &Rival::value) == 0) {
                rank.rivals.push_back({value, &group, figure, cost});
                rank.rivals_above += value > latency_ns + margin ? 1 : 0;
                rank.rivals_level += std::abs(value - latency_ns) <= margin ? 1 : 0;
            }
        }
    }
    std::ranges::stable_sort(rank.rivals, {}, &Rival::value);
    return rank;
}

std::vector<Plateau> cache_plateaus(const Figure* latency) {
    auto plateaus = latency == nullptr ? std::vector<Plateau>() : plateaus_of(curve_of(*latency));
    std::erase_if(plateaus, [&](const Plateau& each) { return each.value > hit_share_of_miss * latency->value; });
    return plateaus;
}

std::optional<results::Point> quickest_warm_point(const Figure& latency) {
    auto curve = curve_of(latency);
    std::erase_if(curve, [](const results::Point& point) { return point.cold == true || !point.size_bytes; });
    return curve.empty() ? std::nullopt : std::optional(std::ranges::min(curve, {}, &results::Point::value));
}

std::optional<bool> caches_host_memory(const Pool& pool) {
    constexpr auto fits_any_cache = 16 * KiB;
    const auto* latency = pool.find_steady(main_benchmark);
    const auto quickest = latency == nullptr ? std::nullopt : quickest_warm_point(*latency);
    if (!quickest || quickest->value < hit_share_of_miss * latency->value) {
        return quickest ? std::optional(true) : std::nullopt;
    }
    const auto would_have_hit = [](const results::Point& point) {
        return point.cold != true && point.size_bytes && *point.size_bytes <= fits_any_cache;
    };
    return std::ranges::any_of(curve_of(*latency), would_have_hit) ? std::optional(false) : std::nullopt;
}

bool shows_cache_hits(const Pool& pool) {
    const auto* hits = pool.find_steady("gpu-host-bandwidth");
    // Only a cache can answer faster than the link.
    return hits != nullptr && (hits->published || caches_host_memory(pool) == true ||
                               hits->value > ceiling_of(pool.result()).gb_per_s().value_or(hits->value));
}

}  // namespace slotbench::analysis
