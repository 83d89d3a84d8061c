#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/plateaus.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

/// A load that takes less than this share of a miss was answered by a cache.
constexpr double hit_share_of_miss = 0.7;

std::vector<analysis::Plateau> cache_plateaus(const analysis::Figure* latency) {
    if (latency == nullptr) {
        return {};
    }
    auto plateaus = analysis::plateaus_of(analysis::curve_of(*latency));
    std::erase_if(plateaus, [&](const auto& each) { return each.value > hit_share_of_miss * latency->value; });
    return plateaus;
}

std::string plateaus_text(const std::vector<analysis::Plateau>& plateaus, const std::string& unit) {
    std::vector<std::string> parts;
    parts.reserve(plateaus.size());
    for (const auto& plateau : plateaus) {
        parts.push_back(fmt::format("{} {} from {} to {}", format_value(plateau.value), unit,
                                    format_size(plateau.first_bytes), format_size(plateau.last_bytes)));
    }
    return fmt::to_string(fmt::join(parts, ", and at "));
}

/// The quickest point that was timed after warming.
std::optional<results::Point> quickest_warm_point(const analysis::Figure& latency) {
    auto curve = analysis::curve_of(latency);
    std::erase_if(curve, [](const results::Point& point) { return point.cold == true || !point.size_bytes; });
    return curve.empty() ? std::nullopt : std::optional(std::ranges::min(curve, {}, &results::Point::value));
}

std::optional<Finding> caching_finding(const analysis::Pool& pool) {
    const auto caches = caches_host_memory(pool);
    if (!caches) {
        return std::nullopt;
    }
    const auto& host = *pool.find(analysis::main_benchmark);
    const auto quickest = quickest_warm_point(host).value_or(results::Point{});
    const auto plateaus = cache_plateaus(&host);
    auto evidence = plateaus.empty()
                        ? fmt::format("The quickest load takes {} {}, at {}", format_value(quickest.value.value_or(0)),
                                      host.unit(), format_size(quickest.size_bytes.value_or(0)))
                        : "Latency has a plateau at " + plateaus_text(plateaus, host.unit());
    evidence += fmt::format("; a miss takes {}.", figure_text(host));
    const auto in_vram = cache_plateaus(pool.find("gpu-vram-latency"));
    if (!in_vram.empty()) {
        evidence += " In VRAM it has a plateau at " + plateaus_text(in_vram, host.unit()) + ".";
    }
    constexpr std::uint64_t cache_level_ratio = 8;
    const bool partly = !plateaus.empty() && !in_vram.empty() &&
                        in_vram.back().last_bytes / cache_level_ratio >= plateaus.back().last_bytes;
    return Finding{"host_caching",
                   !*caches ? "The GPU does not cache host memory."
                   : partly ? "The GPU caches host memory, but far less of it than of VRAM."
                            : "The GPU caches host memory.",
                   evidence};
}

std::optional<double> path_limit_gb_per_s(const analysis::Pool& pool) {
    const auto& slot = pool.result().slot;
    if (!slot) {
        return std::nullopt;
    }
    for (const auto& link : {slot->link.narrowest, slot->link.best, slot->link.load}) {
        if (link.gb_per_s() > 0.0) {
            return link.gb_per_s();
        }
    }
    return std::nullopt;
}

std::optional<Finding> hit_bandwidth_finding(const analysis::Pool& pool) {
    constexpr double least_share_of_vram = 0.6;
    const auto* host = pool.find("gpu-host-bandwidth");
    const auto* vram = pool.find("gpu-vram-bandwidth");
    const auto caches = caches_host_memory(pool);
    if (host == nullptr || vram == nullptr || host->unit() != vram->unit() || caches == false) {
        return std::nullopt;
    }
    const double share = host->value / vram->value;
    const auto evidence =
        fmt::format("Cache hits, which are not link speed, run at {} on host memory: {} of the {} on VRAM.",
                    figure_text(*host), format_percent(share), figure_text(*vram));
    const double host_l2 = host->entry().l2_plateau_gb_per_s.value_or(0);
    const double vram_l2 = vram->entry().l2_plateau_gb_per_s.value_or(0);
    if (share >= least_share_of_vram && host_l2 > 0 && host_l2 < least_share_of_vram * vram_l2) {
        return Finding{
            "hit_bandwidth", "Cache-hit bandwidth on host memory is held down in L2, but not in the first cache.",
            evidence + fmt::format(" In L2 they run at {} GB/s against {} GB/s. One slot cannot show whether "
                                   "the platform or the GPU is the cause.",
                                   format_value(host_l2), format_value(vram_l2))};
    }
    if (share >= least_share_of_vram) {
        return Finding{"hit_bandwidth", "The platform does not hold down the bandwidth of hits in the first cache.",
                       evidence};
    }
    if (shows_cache_hits(pool)) {
        return Finding{"hit_bandwidth", "The platform holds cache-hit bandwidth down.", evidence};
    }
    return Finding{"hit_bandwidth",
                   "Either the platform holds cache-hit bandwidth down, or the GPU does not cache host memory.",
                   evidence + " The curve of gpu-host-latency would tell which."};
}

std::optional<Finding> cpu_probe_finding(const analysis::Pool& pool) {
    constexpr double widest_ratio = 1.5;
    const auto* gpu_side = pool.find(analysis::main_benchmark);
    const auto* cpu_side = pool.find("cpu-vram-latency");
    if (gpu_side == nullptr || cpu_side == nullptr || gpu_side->unit() != cpu_side->unit()) {
        return std::nullopt;
    }
    const double ratio = cpu_side->value / gpu_side->value;
    const bool agrees = std::max(ratio, 1 / ratio) <= widest_ratio;
    return Finding{"cpu_probe",
                   agrees ? "The CPU-side probe broadly agrees with the GPU-side figure."
                          : "The CPU-side probe does not agree with the GPU-side figure.",
                   fmt::format("A CPU read of VRAM takes {}, and a GPU load from host memory {}. Both cross the link "
                               "and return, but through different memory systems.",
                               figure_text(*cpu_side), figure_text(*gpu_side))};
}

std::string time_per_gib(double gb_per_s) {
    const double milliseconds = static_cast<double>(GiB) / gb_per_s / 1e6;
    return milliseconds < 1000 ? fmt::format("{:.1f} ms", milliseconds) : format_value(milliseconds) + " ms";
}

std::optional<Finding> upload_finding(const analysis::Pool& pool) {
    const analysis::Figure* best = nullptr;
    for (const auto& figure : pool.figures) {
        if (figure.key.name.starts_with("upload-") && figure.unit() == "GB/s" &&
            (best == nullptr || figure.value > best->value)) {
            best = &figure;
        }
    }
    if (best == nullptr) {
        return std::nullopt;
    }
    auto statement = fmt::format("Uploads take {} per GiB", time_per_gib(best->value));
    auto evidence = fmt::format("{} reached {}", best->key.name, figure_text(*best));
    const auto slot = pool.result().slot.value_or(results::Slot{});
    if (slot.attachment == results::Attachment::thunderbolt) {
        return Finding{"upload", statement + ".", evidence + ". What the Thunderbolt cable allows cannot be read."};
    }
    const auto path = path_limit_gb_per_s(pool);
    if (path) {
        statement += fmt::format("; the path allows {}", time_per_gib(*path));
        evidence += fmt::format(", {} of the {} GB/s that the path carries before packet headers",
                                format_percent(best->value / *path), format_value(*path));
    }
    const auto card_link = slot.link.card_max;
    if (const double card = card_link.gb_per_s().value_or(0); card > path.value_or(0)) {
        statement += fmt::format(", and the card's own link {}", time_per_gib(card));
        evidence += fmt::format(". The card can do {}, or {} GB/s", format_link(card_link), format_value(card));
    } else if (card > 0) {
        evidence += fmt::format(". The card's own link ({}) would carry no more", format_link(card_link));
    }
    return Finding{"upload", statement + ".", evidence + "."};
}

}  // namespace

std::optional<Finding> data_errors_finding(const analysis::Pool& pool) {
    for (const auto* run : pool.runs) {
        for (const auto& entry : run->result.benchmarks) {
            if (const auto errors = entry.data_errors.value_or(0); errors > 0) {
                return Finding{"errors", "Data was damaged on its way.",
                               fmt::format("{} found {}. Reseat the card, and try it without a riser.", entry.name,
                                           counted(errors, "damaged word"))};
            }
        }
    }
    return std::nullopt;
}

std::optional<bool> caches_host_memory(const analysis::Pool& pool) {
    constexpr auto fits_any_cache = 16 * KiB;
    const auto* latency = pool.find(analysis::main_benchmark);
    const auto quickest = latency == nullptr ? std::nullopt : quickest_warm_point(*latency);
    if (!quickest) {
        return std::nullopt;
    }
    if (quickest->value < hit_share_of_miss * latency->value) {
        return true;
    }
    const auto would_have_hit = [](const results::Point& point) {
        return point.cold != true && point.size_bytes && *point.size_bytes <= fits_any_cache;
    };
    return std::ranges::any_of(analysis::curve_of(*latency), would_have_hit) ? std::optional(false) : std::nullopt;
}

bool shows_cache_hits(const analysis::Pool& pool) {
    const auto* hits = pool.find("gpu-host-bandwidth");
    // Only a cache can answer faster than the link.
    return hits != nullptr && (hits->published || caches_host_memory(pool) == true ||
                               hits->value > path_limit_gb_per_s(pool).value_or(hits->value));
}

Findings slot_findings(const analysis::Pool& pool) {
    Findings findings;
    if (!analysis::crosses_pcie(pool.result()) || pool.result().source == results::Source::published) {
        return findings;
    }
    for (const auto& finding : {data_errors_finding(pool), standing_of(pool), upload_finding(pool),
                                caching_finding(pool), hit_bandwidth_finding(pool), cpu_probe_finding(pool)}) {
        if (finding) {
            findings.push_back(*finding);
        }
    }
    return findings;
}

}  // namespace slotbench::report
