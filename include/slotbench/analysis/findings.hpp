#pragma once

#include <optional>
#include <vector>

#include "slotbench/analysis/study.hpp"

// What follows from results, as data. All thresholds are here in analysis; report only words the findings.

namespace slotbench::analysis {

/// The names are the findings' codes in JSON. docs/comparing.md gives each one's rule.
enum class Topic {
    degraded_link,
    errors,
    slot_cost,
    no_difference,
    chipset_cost,
    other_differences,
    control_moved,
    changed,
    unchanged,
    standing,
    upload,
    host_caching,
    hit_bandwidth,
    cpu_probe,
    net_throughput,
    net_raw
};

/// To the topic's question: is the cost the slot's, is host memory cached, are hits held down, do CPU and GPU agree?
enum class Answer { yes, no, partly, unsure };

/// A published result that one of the user's is ranked against.
struct Rival {
    double value = 0;
    const Group* source = nullptr;
    const Figure* figure = nullptr;
    const Difference* chipset_cost = nullptr;  ///< null for an interconnect
};

struct Finding {
    Topic topic{};
    const Pool* pool = nullptr;              ///< the slot that it is about
    const Comparison* comparison = nullptr;  ///< null where it rests on that slot alone
    Answer answer = Answer::yes;
    std::vector<const Figure*> figures;  ///< what it rests on, the main one first; or else
    std::vector<const Difference*> differences;
    std::vector<Rival> rivals;     ///< the lowest value first
    std::size_t rivals_above = 0;  ///< how many have a higher value, and how many one that cannot be told from it
    std::size_t rivals_level = 0;
    const results::Benchmark* damaged = nullptr;
};

using Findings = std::vector<Finding>;

/// A degraded link, and then damaged data.
Findings faults_of(const Pool& pool);

/// What else follows from one slot's or one host's results. Nothing where they are published or crossed no PCIe link.
Findings findings_of(const Pool& pool);

/// The faults of every slot, and then what follows from the group's few widest comparisons.
Findings findings_between_slots(const Group& group);

/// The same, and then the findings of its first few slots.
Findings findings_of(const Group& group);

/// The finding that answers for a group's comparisons. One about the slots as they are now comes before one about a
/// slot before its repair.
std::optional<Finding> chief_finding(const Group& group);

/// The published boards are desktops with a small card straight in a slot, so only such a result is ranked among them.
bool is_fair_to_rank(const Pool& pool);

/// Ranks a latency, or with a comparison the latency that the chipset adds, among the published boards.
Finding rank_among_boards(const Pool& pool, const Comparison* comparison, double latency_ns);

/// Neighbouring sizes that gave nearly the same value.
struct Plateau {
    std::uint64_t first_bytes = 0;
    std::uint64_t last_bytes = 0;
    double value = 0;  ///< their median
};

/// The flat stretches, of two warm points or more, of a curve in rising size.
std::vector<Plateau> plateaus_of(std::span<const results::Point> curve);

/// The plateaus of a latency curve on which a cache answered.
std::vector<Plateau> cache_plateaus(const Figure* latency);

/// The quickest point that was timed after warming.
std::optional<results::Point> quickest_warm_point(const Figure& latency);

/// Whether the GPU's caches hold host memory; nothing where the latency curve does not tell.
std::optional<bool> caches_host_memory(const Pool& pool);

/// Whether the headline of gpu-host-bandwidth is known to have come from a cache.
bool shows_cache_hits(const Pool& pool);

}  // namespace slotbench::analysis
