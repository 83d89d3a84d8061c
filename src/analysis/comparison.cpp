#include "slotbench/analysis/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::analysis {
namespace {

using results::Result;
using results::Source;
using Warnings = std::vector<results::Warning>;

/// A missing PCI ID makes no other model.
bool gpu_models_differ(const Result& a, const Result& b) {
    const auto first = gpu_of(a);
    const auto second = gpu_of(b);
    return first.id.empty() || second.id.empty() ? first.name != second.name : first != second;
}

Contrast contrast_between(const Result& a, const Result& b) {
    if (!a.device && !b.device) {
        return Contrast::net_runs;
    }
    if (!crosses_pcie(a) || !crosses_pcie(b)) {
        return Contrast::no_link;
    }
    if (gpu_models_differ(a, b)) {
        return Contrast::gpu_model;
    }
    if (machine_of(a) != machine_of(b) || (a.source == Source::published) != (b.source == Source::published)) {
        return Contrast::machine;
    }
    return is_same_slot(a, b) ? Contrast::same_slot : Contrast::slot;
}

void warn_of_contrast(const Result& a, const Result& b, Contrast contrast, Warnings& warnings) {
    if (contrast == Contrast::no_link) {
        warnings.push_back({"no_pcie_link", "A result here crossed no PCIe link, so no difference is due to a slot."});
    }
    if (a.device && b.device && gpu_models_differ(a, b)) {
        const auto name = gpu_model(a) == gpu_model(b) ? gpu_model_and_id : gpu_model;
        warnings.push_back({"gpu_differs", fmt::format("The GPU models differ ({} against {}), so a difference may be "
                                                       "the card's. Swap the cards between the slots, and run again.",
                                                       name(a), name(b))});
    }
    if (machine_of(a) != machine_of(b)) {
        warnings.push_back({"machine_differs",
                            "The machines differ, so a difference may come from the CPU, the memory or the board."});
    }
    if (contrast == Contrast::same_slot && a.slot && b.slot && a.slot->link.load != b.slot->link.load) {
        warnings.push_back(
            {"link_differs", fmt::format("The link under load differs: {} against {}.", format_link(a.slot->link.load),
                                         format_link(b.slot->link.load))});
    }
    if (a.source == Source::simulated || b.source == Source::simulated) {
        warnings.push_back({"simulated", "A result here is simulated, and says nothing of real hardware."});
    }
}

void warn_of_conditions(const Result& a, const Result& b, Warnings& warnings) {
    if ((a.source == Source::published) != (b.source == Source::published)) {
        warnings.push_back({"published", "One side is a published figure, taken by someone else with another tool."});
        return;
    }
    auto first = conditions_of(a);
    auto second = conditions_of(b);
    const auto conditions = first.size();
    std::ranges::move(circumstances_of(a), std::back_inserter(first));
    std::ranges::move(circumstances_of(b), std::back_inserter(second));
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (first[i] != second[i] &&
            (i < conditions || (first[i].value != "unknown" && second[i].value != "unknown"))) {
            const auto* const format = first[i].code.spec.code == "options_differ"
                                           ? "The options differ ({}: {} against {})."
                                           : "The {} differs: {} against {}.";
            warnings.push_back(
                {first[i].code, fmt::format(fmt::runtime(format), first[i].name, first[i].value, second[i].value)});
        }
    }
}

/// Names the pool's headlines that met none on the other side.
void warn_of_unmatched(const Pool& pool, const std::set<const Figure*>& compared, Warnings& warnings) {
    std::vector<std::string> unmatched;
    for (const auto& figure : pool.figures) {
        if (!figure.published && !compared.contains(&figure)) {
            unmatched.push_back(key_text(figure.key));
        }
    }
    if (!unmatched.empty()) {
        warnings.push_back({"not_compared", fmt::format("Measured reliably only in {}, and so not compared: {}.",
                                                        pool.label, fmt::join(unmatched, ", "))});
    }
}

void add_difference(Comparison& comparison, const Figure& baseline, const Figure& other) {
    if (baseline.unit() != other.unit()) {
        comparison.warnings.push_back({"units_differ", fmt::format("{} is in {} against {}, and so not compared.",
                                                                   baseline.key.name, baseline.unit(), other.unit())});
        return;
    }
    const auto first_size = baseline.point.size_bytes;
    const auto second_size = other.point.size_bytes;
    if (first_size && second_size && first_size != second_size) {
        comparison.warnings.push_back({"sizes_differ", fmt::format("{} was measured at {} bytes against {}.",
                                                                   baseline.key.name, *first_size, *second_size)});
    }
    const auto& ours = baseline.method;
    const auto& theirs = other.method;
    if (ours != theirs && ours.api == theirs.api && !baseline.published && !other.published) {
        const auto* what = ours.memory != theirs.memory ? "had memory that bypasses the GPU's cache on one side only"
                           : ours.clock != theirs.clock ? "was timed by another clock on each side"
                                                        : "used the copy engine on one side only";
        comparison.warnings.emplace_back(ours.memory != theirs.memory ? results::WarningCode("memory_differs")
                                                                      : results::WarningCode("method_differs"),
                                         fmt::format("{} {}, which can move it.", baseline.key.name, what));
    }
    comparison.differences.push_back(difference_of(baseline, other));
}

/// A published interconnect has none of the user's paths, so it is set against each that leaves the host.
bool stands_for(const Figure& published, const Figure& measured) {
    return published.published && !measured.published && published.key.name == measured.key.name &&
           !published.key.path.empty() && measured.key.path != "loopback";
}

/// Of twenty benchmarks on equal slots, one passes a 95 % test by chance. So all share the 5 % (Bonferroni), but for
/// the main one where the slots differ: that is the question which the user came to ask.
void decide_significance(Comparison& comparison) {
    const double share = 0.05 / static_cast<double>(std::max<std::size_t>(1, comparison.differences.size()));
    for (auto& difference : comparison.differences) {
        const bool stands_alone =
            comparison.differences.size() == 1 ||
            (difference.baseline->key.name == main_benchmark && comparison.contrast != Contrast::same_slot);
        difference.significant = difference.excludes_zero() == true && (stands_alone || difference.p_value < share);
    }
}

std::map<BenchmarkKey, const Figure*> index_of(const Pool& pool) {
    std::map<BenchmarkKey, const Figure*> index;
    for (const auto& figure : pool.figures) {
        index.emplace(figure.key, &figure);
    }
    return index;
}

}  // namespace

std::string_view contrast_name(Contrast contrast) {
    constexpr std::array names{"slot", "same_slot", "no_link", "gpu_model", "machine", "net_runs", "net_paths"};
    return names.at(static_cast<std::size_t>(contrast));
}

const Difference* Comparison::find(std::string_view name) const {
    const auto found =
        std::ranges::find_if(differences, [&](const Difference& each) { return each.baseline->key.name == name; });
    return found == differences.end() ? nullptr : &*found;
}

std::optional<ChipsetStep> chipset_step(const Comparison& comparison) {
    const auto& near = comparison.baseline->result().slot;
    const auto& far = comparison.other->result().slot;
    if (comparison.contrast != Contrast::slot || !near || !far || !near->chipset_hops ||
        far->attachment != results::Attachment::chipset || near->attachment == results::Attachment::thunderbolt ||
        far->switch_hops.value_or(0) != near->switch_hops.value_or(0) || degraded_link(comparison.baseline->result()) ||
        degraded_link(comparison.other->result())) {
        return std::nullopt;
    }
    const bool whole = *near->chipset_hops == 0;
    if (!far->chipset_hops) {
        return whole ? std::optional(ChipsetStep{whole}) : std::nullopt;
    }
    return *far->chipset_hops > *near->chipset_hops
               ? std::optional(ChipsetStep{whole, *far->chipset_hops - *near->chipset_hops})
               : std::nullopt;
}

bool shows_whole_chipset(const Comparison& comparison) {
    const auto step = chipset_step(comparison);
    return step && step->whole;
}

Comparison compare_pools(const Pool& baseline, const Pool& other) {
    Comparison comparison{&baseline, &other, baseline.label, other.label,
                          contrast_between(baseline.result(), other.result())};
    warn_of_contrast(baseline.result(), other.result(), comparison.contrast, comparison.warnings);
    warn_of_conditions(baseline.runs.back()->result, other.runs.back()->result, comparison.warnings);
    const auto index = index_of(other);
    std::set<const Figure*> compared;
    const auto compare = [&](const Figure& first, const Figure& second) {
        add_difference(comparison, first, second);
        compared.insert({&first, &second});
    };
    for (const auto& figure : baseline.figures) {
        if (const auto match = index.find(figure.key); match != index.end()) {
            compare(figure, *match->second);
        } else if (baseline.result().source == Source::published || other.result().source == Source::published) {
            for (const auto& candidate : other.figures) {
                if (stands_for(figure, candidate) || stands_for(candidate, figure)) {
                    compare(figure, candidate);
                }
            }
        }
    }
    warn_of_unmatched(baseline, compared, comparison.warnings);
    warn_of_unmatched(other, compared, comparison.warnings);
    comparison.differences.shrink_to_fit();
    decide_significance(comparison);
    return comparison;
}

std::vector<Comparison> compare_paths(const Pool& pool) {
    constexpr std::size_t most_baselines = 4;
    std::vector<std::string> paths;
    std::map<std::string, std::vector<const Figure*>> by_path;
    for (const auto& figure : pool.figures) {
        if (const auto& path = figure.key.path; !path.empty()) {
            if (!by_path.contains(path)) {
                paths.insert(path == "loopback" ? paths.begin() : paths.end(), path);
            }
            by_path[path].push_back(&figure);
        }
    }
    const auto index = index_of(pool);
    std::vector<Comparison> comparisons;
    for (std::size_t first = 0; first < std::min(paths.size(), most_baselines); ++first) {
        for (auto second = first + 1; second < paths.size(); ++second) {
            Comparison comparison{&pool, &pool, paths[first], paths[second], Contrast::net_paths};
            for (const auto* figure : by_path[paths[second]]) {
                const auto match = index.find({figure->key.name, paths[first], figure->key.direction});
                if (match != index.end()) {
                    add_difference(comparison, *match->second, *figure);
                }
            }
            if (!comparison.differences.empty()) {
                decide_significance(comparison);
                comparisons.push_back(std::move(comparison));
            }
        }
    }
    return comparisons;
}

}  // namespace slotbench::analysis
