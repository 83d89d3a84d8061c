#include "peers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "history.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

/// The GPUs in one position on like machines. Driver and BIOS may differ, since a stray one is worth finding.
using Peers = std::vector<std::pair<GpuHealth*, const std::vector<Reading>*>>;

/// Their headlines of one benchmark, by one method.
using Cohort = std::vector<std::pair<GpuHealth*, const Reading*>>;

void judge_cohort(const Cohort& cohort, const SurveyLimits& limits) {
    constexpr double least_share = 0.1;
    constexpr double least_floors = 3;
    std::vector<double> values;
    std::ranges::transform(cohort, std::back_inserter(values), [](const auto& each) { return each.second->value; });
    const double median = stats::median(values);
    const double deviation = stats::median_absolute_deviation(values);
    for (const auto& [gpu, reading] : cohort) {
        const double worse = reading->lower_is_better ? reading->value - median : median - reading->value;
        const double limit = limits.outlier_share.value_or(std::max(least_share, least_floors * reading->floor));
        // A limit that the user chose is a limit, however widely the fleet scatters.
        if (worse > limit * median && (limits.outlier_share || worse > stats::outlier_mads * deviation)) {
            gpu->outliers.push_back(
                {reading->run, reading->entry, reading->value, median, deviation, values.size(), worse / median});
        }
        gpu->judged = true;
    }
}

void judge_headlines(const Peers& peers, const SurveyLimits& limits) {
    std::map<std::tuple<std::string, std::string, Method, Conditions>, Cohort> cohorts;
    std::map<std::string, std::size_t> measured_by;
    for (const auto& [gpu, readings] : peers) {
        const auto options = measuring_options_of(gpu->run->result);
        for (const auto& reading : *readings) {
            const auto& entry = *reading.entry;
            cohorts[{entry.name, entry.unit, method_of(reading.run->result, entry), options}].emplace_back(gpu,
                                                                                                           &reading);
            ++measured_by[entry.name];
        }
    }
    // A benchmark that most peers have is expected of all.
    std::erase_if(measured_by,
                  [&](const auto& each) { return each.second < least_peers || 2 * each.second < peers.size(); });
    for (const auto& [key, cohort] : cohorts) {
        if (cohort.size() >= least_peers) {
            judge_cohort(cohort, limits);
        } else if (measured_by.contains(std::get<0>(key))) {
            for (const auto& [gpu, reading] : cohort) {
                gpu->gaps.push_back({reading->entry->name, "measured another way"});
            }
        }
    }
    for (const auto& [gpu, readings] : peers) {
        std::set<std::string> accounted;
        std::ranges::transform(*readings, std::inserter(accounted, accounted.end()),
                               [](const Reading& each) { return each.entry->name; });
        std::ranges::transform(gpu->gaps, std::inserter(accounted, accounted.end()), &Gap::benchmark);
        std::ranges::transform(gpu->failures, std::inserter(accounted, accounted.end()),
                               [](const Failure& each) { return each.benchmark->name; });
        for (const auto& [name, count] : measured_by) {
            if (!accounted.contains(name)) {
                gpu->gaps.push_back({name, "not measured"});
            }
        }
        std::ranges::stable_sort(gpu->outliers, std::greater(), &Outlier::slowdown);
    }
}

/// The value that more than half have, if there is one.
template <class Value>
std::optional<Value> majority_of(std::vector<Value> values) {
    std::ranges::sort(values);
    const auto& middle = values[values.size() / 2];
    return 2 * static_cast<std::size_t>(std::ranges::count(values, middle)) > values.size() ? std::optional(middle)
                                                                                            : std::nullopt;
}

void find_oddities(const Peers& peers) {
    std::vector<Conditions> facts;
    std::vector<double> link_rates;
    for (const auto& [gpu, readings] : peers) {
        const auto& result = gpu->run->result;
        facts.push_back(facts_of(result));
        link_rates.push_back(
            result.slot && result.slot->link.load.gb_per_s() ? ceiling_of(result).gb_per_s().value_or(0) : 0);
    }
    for (std::size_t kind = 0; kind < facts.front().size(); ++kind) {
        std::vector<std::string> values;
        std::ranges::transform(facts, std::back_inserter(values),
                               [&](const Conditions& each) { return each[kind].value; });
        const auto usual = majority_of(values).value_or("unknown");
        for (std::size_t index = 0; index < peers.size(); ++index) {
            if (values[index] != usual && usual != "unknown" && values[index] != "unknown") {
                peers[index].first->oddities.push_back({facts[index][kind].name, usual, values[index]});
            }
        }
    }
    const double usual_rate = majority_of(link_rates).value_or(0);
    for (std::size_t index = 0; index < peers.size(); ++index) {
        peers[index].first->has_slower_link = link_rates[index] > 0 && link_rates[index] < usual_rate;
    }
}

/// A warning that most peers have too does not explain why one of them is slow.
void drop_usual_warnings_of_outliers(const Peers& peers) {
    std::map<std::string, std::set<const GpuHealth*>> warned;
    for (const auto& [gpu, readings] : peers) {
        for (const auto& warning : gpu->warnings) {
            warned[warning.code].insert(gpu);
        }
    }
    for (const auto& peer : peers) {
        std::erase_if(peer.first->warnings, [&](const results::Warning& each) {
            return !peer.first->outliers.empty() && each.severity == results::Severity::warning &&
                   2 * warned[each.code].size() > peers.size();
        });
    }
}

struct SurveyedMachine {
    const GpuHealth* sample = nullptr;  ///< a GPU of it that was opened
    std::set<std::string> addresses;
    History runs;  ///< each GPU's newest, the earliest first

    /// A check that is confined to some GPUs still counts them all.
    [[nodiscard]] std::size_t gpus() const {
        const auto counted =
            std::find_if(runs.rbegin(), runs.rend(), [](const Run* run) { return run->gpus_on_machine() > 0; });
        return std::max(addresses.size(), counted == runs.rend() ? 0 : (*counted)->gpus_on_machine());
    }
};

void add_missing(const std::vector<const SurveyedMachine*>& alike, std::vector<GpuHealth>& rows) {
    std::vector<std::size_t> counts;
    std::map<std::string, std::size_t> machines_with;
    for (const auto* machine : alike) {
        counts.push_back(machine->gpus());
        std::ranges::for_each(machine->addresses, [&](const std::string& address) { ++machines_with[address]; });
    }
    const auto usual = majority_of(counts).value_or(0);
    std::erase_if(machines_with, [&](const auto& each) { return 2 * each.second <= alike.size(); });
    for (const auto* machine : alike) {
        const auto measured = machine->addresses.size();
        const auto present = machine->gpus();
        std::vector<std::string> absent;
        for (const auto& [address, count] : machines_with) {
            if (!machine->addresses.contains(address)) {
                absent.push_back(address);
            }
        }
        // Without one GPU the buses of the others may be renumbered, and then its address cannot be told. Nor can it
        // where others were left out.
        const auto expected = std::max(usual, present);
        const bool can_tell = absent.size() == expected - measured && (present == measured || present == expected);
        for (auto index = measured; index < expected; ++index) {
            rows.push_back({.machine = machine->sample->machine,
                            .address = can_tell ? absent[index - measured] : "",
                            .run = machine->sample->run,
                            .health = index < present ? Health::unjudged : Health::missing,
                            .gpus_present = present,
                            .gpus_usual = usual,
                            .left_out = index < present});
        }
    }
}

}  // namespace

std::vector<Reading> readings_of(const Pool& state) {
    std::vector<Reading> readings;
    readings.reserve(state.figures.size());
    for (const auto& figure : state.figures) {
        readings.push_back({figure.runs.back(), figure.entries.back(),
                            figure.entries.back()->headline.value().value.value_or(0), figure.floor(),
                            figure.lower_is_better()});
    }
    return readings;
}

void hold_to_peers(std::span<GpuHealth> gpus, std::span<const std::vector<Reading>> readings,
                   const SurveyLimits& limits) {
    std::map<std::tuple<Position, Hardware, results::Source>, Peers> by_position;
    for (std::size_t index = 0; index < gpus.size(); ++index) {
        if (const auto& result = gpus[index].run->result; !result.benchmarks.empty()) {
            by_position[{position_of(result), hardware_of(result), result.source}].emplace_back(&gpus[index],
                                                                                                &readings[index]);
        }
    }
    for (const auto& [position, peers] : by_position) {
        judge_headlines(peers, limits);
        if (peers.size() >= least_peers) {
            find_oddities(peers);
            drop_usual_warnings_of_outliers(peers);
        }
    }
}

std::vector<GpuHealth> missing_gpus(std::span<const GpuHealth> gpus) {
    std::map<Machine, SurveyedMachine> machines;
    for (const auto& gpu : gpus) {
        if (const auto id = machine_of(gpu.run->result); !id.id.empty()) {
            auto& machine = machines[id];
            machine.addresses.insert(gpu.address);
            machine.runs.push_back(gpu.run);
            machine.sample =
                machine.sample == nullptr || machine.sample->run->result.benchmarks.empty() ? &gpu : machine.sample;
        }
    }
    std::map<Hardware, std::vector<const SurveyedMachine*>> by_hardware;
    for (auto& [id, machine] : machines) {
        sort_by_time(machine.runs);
        by_hardware[hardware_of(machine.sample->run->result)].push_back(&machine);
    }
    std::vector<GpuHealth> rows;
    for (const auto& [hardware, alike] : by_hardware) {
        add_missing(alike, rows);
    }
    return rows;
}

}  // namespace slotbench::analysis
