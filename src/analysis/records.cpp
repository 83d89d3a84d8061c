#include "slotbench/analysis/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/results/time.hpp"

namespace slotbench::analysis {
namespace {

void validate_headlines(results::Result& result) {
    constexpr std::size_t most_benchmarks = 1000;
    if (result.benchmarks.size() > most_benchmarks) {
        throw Error(ExitCode::bad_input, "it has more than 1,000 benchmarks, which no result has");
    }
    std::map<std::string_view, double> seen;
    for (auto& entry : result.benchmarks) {
        if (entry.status != results::Status::measured || !entry.headline || !entry.headline->value) {
            continue;
        }
        const double value = *entry.headline->value;
        // A host-to-host result has a benchmark once for each path.
        if (const auto [first, is_new] = seen.try_emplace(entry.name, value); !is_new && entry.path.empty()) {
            throw Error(ExitCode::bad_input,
                        fmt::format("{} stands in it twice, as {:g} and as {:g} {}. Remove one, or repeat the run",
                                    entry.name, first->second, value, entry.unit));
        }
        if (!usable_value(*entry.headline)) {
            entry.warnings.push_back(
                {"impossible_value",
                 fmt::format("The headline is {:g} {}, which no measurement gives.", value, entry.unit)});
        }
    }
}

/// The check lists all that it found of a GPU, with the severity that it settled on. What a benchmark already says of
/// its own figure stays there, or it would reach the other figures too.
void merge_warnings(const results::CheckedGpu& gpu, results::Result& result) {
    auto merged = gpu.warnings;
    std::erase_if(merged, [&](const results::Warning& warning) { return is_of_a_benchmark(warning, result); });
    std::erase_if(result.warnings, [&](const results::Warning& warning) {
        return std::ranges::count(merged, warning.code, &results::Warning::code) > 0;
    });
    result.warnings.insert(result.warnings.begin(), merged.begin(), merged.end());
}

/// It keeps its model and its place, so that it stands among its machine's other results. Its link was never loaded.
results::Result unopened_gpu(const results::MachineCheck& check, const results::CheckedGpu& gpu) {
    results::Device device{
        .name = gpu.name.empty() ? "unopened GPU" : gpu.name, .address = gpu.address, .crosses_pcie = true};
    device.gpu_index = gpu.index;
    auto slot = gpu.slot;
    if (slot) {
        slot->link = {};
        slot->pcie_errors.reset();
        if (!slot->path.empty() && slot->path.back().address == gpu.address) {
            device.id = slot->path.back().id;
        }
    }
    // PCI's name for a model is not the driver's.
    for (const auto& other : check.gpus) {
        if (other.result && other.result->device && device.id && other.result->device->id == device.id) {
            device.name = other.result->device->name;
        }
    }
    return {.source = check.source,
            .tool = check.tool,
            .time = check.time,
            .platform = check.platform,
            .device = device,
            .slot = slot};
}

}  // namespace

Records records_of(const std::string& file, results::SavedFile saved) {
    Records records;
    if (auto* result = std::get_if<results::Result>(&saved)) {
        records.runs.push_back({file, std::move(*result)});
    } else {
        auto& check =
            records.checks.emplace_back(SavedCheck{file, std::get<results::MachineCheck>(std::move(saved))}).check;
        for (auto& gpu : check.gpus) {
            if (!gpu.result) {
                gpu.result = unopened_gpu(check, gpu);
            }
        }
        for (auto& gpu : check.gpus) {
            auto& run =
                records.runs.emplace_back(Run{file, std::move(gpu.result).value_or(results::Result{}), gpu.verdict});
            run.scope = CheckScope{static_cast<std::size_t>(check.gpus_on_machine), check.gpus.size(),
                                   check.together_s.has_value(), check.expected};
            gpu.result.reset();
            merge_warnings(gpu, run.result);
        }
    }
    for (auto& run : records.runs) {
        validate_headlines(run.result);
    }
    return records;
}

std::optional<std::chrono::sys_seconds> time_of(const results::Result& result) {
    return result.time ? results::parse_time(*result.time) : std::nullopt;
}

void sort_by_time(std::vector<const Run*>& runs) {
    std::vector<std::pair<std::optional<std::chrono::sys_seconds>, const Run*>> dated;
    std::ranges::transform(runs, std::back_inserter(dated),
                           [](const Run* run) { return std::pair(time_of(run->result), run); });
    std::ranges::stable_sort(dated, {}, [](const auto& each) { return each.first; });
    std::ranges::transform(dated, runs.begin(), [](const auto& each) { return each.second; });
}

std::optional<double> usable_value(const results::Point& point) {
    const bool usable =
        point.status == results::Status::measured && point.value && *point.value >= 1e-9 && *point.value <= 1e15;
    return usable ? point.value : std::nullopt;
}

std::string machine_name(const Run& run) {
    const auto machine = run.result.platform.machine.value_or("");
    return machine.empty() ? run.file.substr(run.file.find_last_of("/\\") + 1) : machine;
}

}  // namespace slotbench::analysis
