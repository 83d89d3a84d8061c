#include "slotbench/analysis/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "history.hpp"
#include "slotbench/analysis/faults.hpp"
#include "slotbench/analysis/limits.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

using HistoryPair = std::pair<History, History>;

std::vector<History> histories_in(std::span<const Run> runs) {
    History pointers;
    std::ranges::transform(runs, std::back_inserter(pointers), [](const Run& run) { return &run; });
    return histories_of(std::move(pointers), Unnamed::together);
}

/// Moves the histories that have equal keys into pairs. One without a key is left.
template <class Key>
void pair_by(Key key_of, std::vector<History>& before, std::vector<History>& after, std::vector<HistoryPair>& pairs) {
    std::multimap<std::pair<Machine, Position>, History*> waiting;
    for (auto& history : before) {
        if (const auto key = key_of(position_of(history.back()->result))) {
            waiting.emplace(std::pair(machine_of(history.back()->result), *key), &history);
        }
    }
    for (auto& history : after) {
        const auto key = key_of(position_of(history.back()->result));
        const auto match = key ? waiting.find({machine_of(history.back()->result), *key}) : waiting.end();
        if (match == waiting.end()) {
            continue;
        }
        // Two known paths that differ are two slots, even where the GPU got the same address in both.
        const auto ours = position_of(history.back()->result).ports;
        const auto theirs = position_of(match->second->back()->result).ports;
        if (ours.empty() || theirs.empty() || ours == theirs) {
            pairs.emplace_back(std::exchange(*match->second, {}), std::exchange(history, {}));
            waiting.erase(match);
        }
    }
    std::erase(before, History());
    std::erase(after, History());
}

std::vector<HistoryPair> paired(std::vector<History>& before, std::vector<History>& after) {
    std::vector<HistoryPair> pairs;
    // By address; and then by the ports alone, since a BIOS update or another card can renumber the buses.
    pair_by([](const Position& position) { return std::optional(Position{position.address}); }, before, after, pairs);
    pair_by(
        [](const Position& position) {
            return position.ports.size() < 2 ? std::nullopt : std::optional(Position{"", position.ports});
        },
        before, after, pairs);
    return pairs;
}

/// The earlier runs that measured what the later one did, if there are any.
History fittest_baseline(const History& history, const results::Result& later) {
    const auto how = [](const results::Result& result) {
        return std::pair(result.device ? result.device->api : results::Api::vulkan, measuring_options_of(result));
    };
    History fit;
    std::ranges::copy_if(history, std::back_inserter(fit),
                         [&](const Run* run) { return how(run->result) == how(later); });
    return fit.empty() ? history : fit;
}

Group pair_group(const HistoryPair& pair) {
    const auto& newest = *pair.second.back();
    Group group;
    group.title = machine_name(newest) + " " + position_of(newest.result).address;
    group.pools = {present_state_of(fittest_baseline(pair.first, newest.result)), present_state_of(pair.second)};
    group.pools.front().label = "before";
    group.pools.back().label = "after";
    group.comparisons.push_back(compare_pools(group.pools.front(), group.pools.back()));
    return group;
}

/// The faults of the newest run, and those of benchmarks that gave a figure all the same, as a soak does when its link
/// loses lanes.
std::vector<std::pair<const Run*, const results::Warning*>> fault_warnings_of(const Pool& state) {
    std::vector<std::pair<const Run*, const results::Warning*>> faults;
    const auto add = [&](const Run* run, const std::vector<results::Warning>& warnings) {
        for (const auto& warning : warnings) {
            if (warning.severity == results::Severity::fault) {
                faults.emplace_back(run, &warning);
            }
        }
    };
    add(state.runs.back(), state.runs.back()->result.warnings);
    for (const auto& [run, entry] : newest_attempts(state)) {
        if (!entry->went_wrong()) {
            add(run, entry->warnings);
        }
    }
    return faults;
}

void add_new_faults(const Group& gpu, std::vector<NewFault>& faults) {
    const auto& before = gpu.pools.front();
    std::set<std::string_view> old_codes;
    for (const auto& [run, warning] : fault_warnings_of(before)) {
        old_codes.insert(warning->code);
    }
    for (const auto& [run, warning] : fault_warnings_of(gpu.pools.back())) {
        if (!old_codes.contains(warning->code)) {
            faults.push_back({run, warning->message});
        }
    }
    for (const auto& [run, entry] : newest_attempts(gpu.pools.back())) {
        if (entry->went_wrong() && (entry->data_errors > 0U || before.find(entry->name) != nullptr)) {
            faults.push_back(
                {run, fmt::format("{} failed: {}", key_text(benchmark_key(*entry)), entry->what_went_wrong())});
        }
    }
}

void add_uncompared(const Group& gpu, Change& change) {
    std::set<BenchmarkKey> keys;
    bool unsteady = false;
    for (const auto& pool : gpu.pools) {
        for (const auto* figures : {&pool.figures, &pool.unreliable}) {
            std::ranges::transform(*figures, std::inserter(keys, keys.end()), &Figure::key);
        }
        unsteady = unsteady || (pool.runs.size() > 1 && disagreement_in(pool_of(pool.runs)));
    }
    for (const auto& difference : gpu.comparisons.front().differences) {
        keys.erase(difference.other->key);
    }
    for (const auto& key : keys) {
        change.uncompared[key].push_back(gpu.pools.back().runs.back());
    }
    if (unsteady) {
        change.unsteady.push_back(gpu.pools.back().runs.back());
    }
}

std::string method_text(const Method& method) {
    return fmt::format("{} memory, {}{}{} clock", method.memory.empty() ? "the API's own" : method.memory,
                       method.copy_engine, method.copy_engine.empty() ? "" : ", ", method.clock);
}

std::vector<SideChange> side_changes_of(const Study& pairs) {
    std::map<std::size_t, std::map<Discrepancy, std::size_t>> by_kind;
    for (const auto& gpu : pairs) {
        const auto& earlier = gpu.pools.front().runs.back()->result;
        const auto& later = gpu.pools.back().runs.back()->result;
        if (earlier.benchmarks.empty() || later.benchmarks.empty()) {
            continue;  // nothing is known of a GPU that was not opened
        }
        const auto before = facts_of(earlier);
        const auto after = facts_of(later);
        for (std::size_t kind = 0; kind < before.size(); ++kind) {
            if (before[kind] != after[kind]) {
                ++by_kind[kind][{before[kind].name, before[kind].value, after[kind].value}];
            }
        }
        for (const auto& each : gpu.comparisons.front().differences) {
            if (each.baseline->method != each.other->method && each.baseline->method.api == each.other->method.api) {
                ++by_kind[before.size()][{"method of " + each.other->key.name, method_text(each.baseline->method),
                                          method_text(each.other->method)}];
            }
        }
    }
    std::vector<SideChange> changes;
    for (const auto& [kind, counts] : by_kind) {
        const auto first = std::ssize(changes);
        for (const auto& [what, gpus] : counts) {
            changes.push_back({what, gpus});
        }
        std::ranges::stable_sort(changes.begin() + first, changes.end(), std::greater(), &SideChange::gpus);
    }
    return changes;
}

using Pairings = std::vector<std::pair<std::size_t, const Difference*>>;

/// The move beyond which a GPU is worth naming: one that is large, and far outside the scatter of these pairs.
double least_move(const Pairings& pairs, std::optional<std::size_t> but_for_machine = {}) {
    constexpr double least_share = 0.05;
    std::vector<double> losses;
    for (const auto& [machine, difference] : pairs) {
        if (machine != but_for_machine) {
            losses.push_back(difference->worse_by());
        }
    }
    return std::max(least_share,
                    losses.size() > 4 ? stats::outlier_mads * stats::median_absolute_deviation(losses) : 0);
}

/// For each benchmark, what one GPU must exceed to be named. Any loss will do where all got worse.
struct LeastMove {
    double loss = 0;
    double gain = 0;
};

void add_machine_losses(const Pairings& pairs, std::vector<MachineLoss>& losses) {
    std::map<std::size_t, std::vector<const Difference*>> by_machine;
    for (const auto& [machine, difference] : pairs) {
        by_machine[machine].push_back(difference);
    }
    for (const auto& [machine, own] : by_machine) {
        const auto [least, most] = std::ranges::minmax(own, {}, &Difference::worse_by);
        if (own.size() > 1 && least->worse_by() > std::max(least_move({}), least->other->floor()) &&
            least->worse_by() > least_move(pairs, machine)) {
            losses.push_back(
                {least->other->runs.back(), least->other->key, own.size(), {least->worse_by(), most->worse_by()}});
        }
    }
}

/// Keeps each machine's largest loss, unless all its GPUs are named for their own.
void sift_machine_losses(Change& change) {
    std::map<Machine, std::size_t> named;
    for (const auto& loss : change.worst) {
        ++named[machine_of(loss.gpu->pools.back().result())];
    }
    auto all = std::exchange(change.machine_losses, {});
    std::ranges::stable_sort(all, std::greater(), [](const MachineLoss& each) { return each.worse_by[0]; });
    for (const auto& loss : all) {
        if (std::exchange(named[machine_of(loss.run->result)], SIZE_MAX) < loss.gpus) {
            change.machine_losses.push_back(loss);
        }
    }
}

std::map<BenchmarkKey, LeastMove> add_shifts(Change& change) {
    std::map<Machine, std::size_t> machines;
    std::map<std::pair<BenchmarkKey, std::string>, std::size_t> places;
    std::vector<Pairings> by_benchmark;
    for (const auto& gpu : change.pairs) {
        const auto machine = machines.try_emplace(machine_of(gpu.pools.back().result()), machines.size()).first->second;
        for (const auto& difference : gpu.comparisons.front().differences) {
            const auto place =
                places.try_emplace({difference.other->key, difference.other->unit()}, places.size()).first->second;
            by_benchmark.resize(places.size());
            by_benchmark[place].emplace_back(machine, &difference);
        }
    }
    change.machines = machines.size();
    std::map<BenchmarkKey, LeastMove> least;
    for (const auto& pairs : by_benchmark) {
        const auto& shift = change.shifts.emplace_back(shift_of(pairs, by_benchmark.size()));
        const bool all_lost = shift.outcome == Outcome::real && shift.worse;
        const double move = least_move(pairs);
        least[shift.key] = {all_lost ? 0 : move, move};
        if (!all_lost) {
            add_machine_losses(pairs, change.machine_losses);
        }
    }
    return least;
}

/// Each GPU's largest move among those that count, and the largest of those first.
template <class Test, class Size>
std::vector<Loss> largest_moves(const Study& pairs, Test counts, Size size_of) {
    std::vector<Loss> moves;
    for (const auto& gpu : pairs) {
        const Difference* largest = nullptr;
        for (const auto& each : gpu.comparisons.front().differences) {
            if (counts(each) && (largest == nullptr || size_of(each) > size_of(*largest))) {
                largest = &each;
            }
        }
        if (largest != nullptr) {
            moves.push_back({&gpu, largest});
        }
    }
    std::ranges::stable_sort(moves, std::greater(), [&](const Loss& move) { return size_of(*move.difference); });
    return moves;
}

template <class Test>
std::vector<Loss> largest_losses(const Study& pairs, Test counts) {
    return largest_moves(pairs, counts, [](const Difference& each) { return each.worse_by(); });
}

/// What crosses the link comes before a control or a rate of cache hits.
std::pair<bool, double> size_of_gain(const Difference& each) {
    const auto& spec = each.other->spec();
    return {spec.link_use != results::LinkUse::none && !spec.counts_cache_hits, std::abs(std::log(each.ratio()))};
}

void add_repairs(Change& change) {
    for (const auto& gpu : change.pairs) {
        const auto& earlier = *gpu.pools.front().runs.back();
        if (auto fault = fault_in(earlier); fault && clears(*gpu.pools.back().runs.back(), earlier)) {
            const auto gain = std::ranges::find(change.best, &gpu, &Loss::gpu);
            change.repairs.push_back({&gpu, std::move(*fault), gain == change.best.end() ? nullptr : gain->difference});
        }
    }
}

Change change_of(const std::vector<HistoryPair>& pairs, std::optional<double> limit) {
    Change change;
    std::ranges::transform(pairs, std::back_inserter(change.pairs), pair_group);
    for (const auto& gpu : change.pairs) {
        add_new_faults(gpu, change.faults);
        add_uncompared(gpu, change);
    }
    change.side_changes = side_changes_of(change.pairs);
    const auto least = add_shifts(change);
    const double p_limit = 0.025 / static_cast<double>(std::max<std::size_t>(1, pairs.size() * least.size()));
    change.worst = largest_losses(change.pairs, [&](const Difference& each) {
        const double least_loss = least.at(each.other->key).loss;
        return each.worse_by() > least_loss && (least_loss == 0 || each.p_value < p_limit);
    });
    change.best = largest_moves(
        change.pairs,
        [&](const Difference& each) {
            return -each.worse_by() > least.at(each.other->key).gain && each.p_value < p_limit;
        },
        size_of_gain);
    sift_machine_losses(change);
    add_repairs(change);
    if (limit) {
        change.above_limit =
            largest_losses(change.pairs, [&](const Difference& each) { return is_above(each.worse_by(), *limit); });
    }
    return change;
}

/// The GPUs of a machine that was measured again.
struct Census {
    History later;  ///< each GPU's newest run, the earliest first
    std::size_t paired = 0;
    History only_earlier;
};

/// A GPU without a later run is gone, unless a check counted GPUs that it was kept from.
void add_absent(const std::vector<History>& earlier, std::map<Machine, Census> machines, Change& change) {
    for (const auto& history : earlier) {
        const auto machine = machines.find(machine_of(history.back()->result));
        const bool was_measured = history.back()->result.device && machine != machines.end();
        (was_measured ? machine->second.only_earlier : change.unmeasured).push_back(history.back());
    }
    for (auto& [id, machine] : machines) {
        sort_by_time(machine.later);
        std::size_t counted = 0;
        for (const auto* run : machine.later) {
            counted = run->gpus_on_machine() > 0 ? run->gpus_on_machine() : counted;
        }
        const bool was_confined = counted > machine.later.size();
        std::ranges::copy(machine.only_earlier, std::back_inserter(was_confined ? change.unmeasured : change.went));
        if (const auto had = machine.paired + machine.only_earlier.size(); was_confined && counted < had) {
            change.shortfalls.push_back({machine.later.back(), had, counted});
        }
    }
}

}  // namespace

Change change_between(std::span<const Run> before, std::span<const Run> after, std::optional<double> limit) {
    auto earlier = histories_in(before);
    auto later = histories_in(after);
    std::map<Machine, Census> machines;
    for (const auto& history : later) {
        if (const auto& result = history.back()->result; result.device) {
            machines[machine_of(result)].later.push_back(history.back());
        }
    }
    const auto pairs = paired(earlier, later);
    for (const auto& pair : pairs) {
        if (const auto& result = pair.second.back()->result; result.device) {
            ++machines[machine_of(result)].paired;
        }
    }
    auto change = change_of(pairs, limit);
    add_absent(earlier, std::move(machines), change);
    std::ranges::transform(later, std::back_inserter(change.came), [](const History& each) { return each.back(); });
    return change;
}

std::optional<Change> change_since_last_run(const Run& latest, std::span<const Run> saved) {
    const auto& now = latest.result;
    History history;
    for (const auto& run : saved) {
        const auto& then = run.result;
        const auto is_shared = [&](const results::Benchmark& entry) { return then.measured(entry.name) != nullptr; };
        if (machine_of(then) == machine_of(now) && gpu_of(then) == gpu_of(now) && then.source == now.source &&
            is_same_slot(then, now) && std::ranges::any_of(now.benchmarks, is_shared)) {
            history.push_back(&run);
        }
    }
    if (history.empty()) {
        return std::nullopt;
    }
    sort_by_time(history);
    auto change = change_of({{{fittest_baseline(history, now).back()}, {&latest}}}, std::nullopt);
    return change.shifts.empty() ? std::nullopt : std::optional(std::move(change));
}

}  // namespace slotbench::analysis
