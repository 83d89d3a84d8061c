#include "history.hpp"

#include <algorithm>
#include <map>

namespace slotbench::analysis {

std::vector<History> histories_of(std::vector<const Run*> runs, Unnamed unnamed) {
    sort_by_time(runs);
    std::map<std::tuple<Machine, std::string, std::string>, History> by_gpu;
    for (const auto* run : runs) {
        if (run->result.source != results::Source::published) {
            auto machine = machine_of(run->result);
            auto file = machine.id.empty() && unnamed == Unnamed::apart ? run->file : "";
            by_gpu[{std::move(machine), std::move(file), position_of(run->result).address}].push_back(run);
        }
    }
    std::vector<History> histories;
    histories.reserve(by_gpu.size());
    for (auto& [gpu, history] : by_gpu) {
        histories.push_back(std::move(history));
    }
    return histories;
}

std::vector<std::pair<const Run*, const results::Benchmark*>> newest_attempts(const Pool& pool) {
    std::vector<std::pair<const Run*, const results::Benchmark*>> attempts;
    std::map<BenchmarkKey, std::size_t> places;
    for (const auto* run : pool.runs) {
        for (const auto& entry : run->result.benchmarks) {
            const auto [place, is_new] = places.try_emplace(benchmark_key(entry), attempts.size());
            if (is_new) {
                attempts.emplace_back(run, &entry);
            } else if (auto& known = attempts[place->second];
                       !known.second->went_wrong() || time_of(run->result) > time_of(known.first->result)) {
                known = {run, &entry};  // a failure gives way only to a run that is known to be later
            }
        }
    }
    return attempts;
}

Pool present_state_of(const History& history) {
    History alike;
    std::ranges::copy_if(history, std::back_inserter(alike), [&](const Run* run) {
        return run->result.source == history.back()->result.source &&
               gpu_of(run->result) == gpu_of(history.back()->result);
    });
    auto pools = pools_of(std::move(alike));
    auto state =
        std::move(*std::ranges::find(pools, history.back(), [](const Pool& pool) { return pool.runs.back(); }));
    state.label = slot_name(state.result());
    std::map<BenchmarkKey, bool> is_sound;
    for (const auto& [run, entry] : newest_attempts(state)) {
        is_sound[benchmark_key(*entry)] = entry->status == results::Status::measured && entry->headline &&
                                          usable_value(*entry->headline) && run->result.doubt(*entry) == nullptr;
    }
    std::erase_if(state.figures, [&](const Figure& figure) { return !is_sound[figure.key]; });
    std::erase_if(state.unreliable, [&](const Figure& figure) { return is_sound[figure.key]; });
    for (auto& figure : state.figures) {
        if (figure.disagree) {
            figure = figure.newest_alone();
        }
    }
    return state;
}

}  // namespace slotbench::analysis
