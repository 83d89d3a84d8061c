#include "slotbench/analysis/judge/verdict.hpp"

#include <algorithm>

#include "rules.hpp"

namespace slotbench::analysis {
namespace {

using results::CheckedGpu;
using results::MachineCheck;
using results::Severity;

/// The other cards of the same model.
LikeCards cards_like(const CheckedGpu& gpu, const results::Result& result, const MachineCheck& check) {
    LikeCards like;
    for (const auto& other : check.gpus) {
        if (other.address != gpu.address && other.result && other.result->device && result.device &&
            other.result->device->id == result.device->id) {
            like.push_back(&*other.result);
        }
    }
    return like;
}

void judge_failure(const results::Benchmark& benchmark, WarningList& warnings) {
    using enum results::Failure;
    const auto reason = without_full_stop(benchmark.reason);
    if (benchmark.failure == wrong_data) {
        warn(warnings, "data_errors", "Data came back damaged in {}", benchmark.name);
    } else if (benchmark.failure == device_lost) {
        warn(warnings, "gpu_lost", "The GPU stopped answering in {}", benchmark.name);
    } else if (benchmark.status == results::Status::skipped || benchmark.failure == out_of_memory) {
        warnings.push_back({"not_judged", fmt::format("It could not run {}: {}.", benchmark.name, reason)});
    } else if (benchmark.status == results::Status::failed) {
        warnings.push_back({"benchmark_failed", fmt::format("It failed {}: {}.", benchmark.name, reason)});
    }
}

/// Each code once, at its most serious: a busy or lost GPU makes every benchmark say the same.
WarningList warnings_of_benchmarks(const results::Result& result) {
    WarningList found;
    for (const auto& benchmark : result.benchmarks) {
        for (const auto& warning : benchmark.warnings) {
            if (warning.code == "gpu_busy") {  // even a figure that seems to hold is no ground for a verdict
                warn(found, "gpu_busy", "{}", first_sentence(warning.message));
            } else {
                found.push_back(warning);
            }
        }
        judge_failure(benchmark, found);
    }
    std::ranges::stable_sort(found, std::greater(), &results::Warning::severity);
    WarningList once;
    std::ranges::copy_if(found, std::back_inserter(once), [&](const auto& warning) {
        return std::ranges::count(once, warning.code, &results::Warning::code) == 0;
    });
    return once;
}

void judge_what_is_unknown(const results::Result& result, WarningList& warnings) {
    if (!result.device || !result.slot || (!result.device->crosses_pcie && !result.device->gpu_index)) {
        warnings.push_back({"not_judged", "This device is no card on PCIe, so there is no slot to check."});
        return;
    }
    const auto& slot = *result.slot;
    const bool has_no_link =
        !result.device->crosses_pcie || (!slot.link.address && slot.attachment != results::Attachment::unknown);
    if (const auto cable = slot.path.empty() ? std::nullopt : slot.path.back().tunnel_gbit_per_s) {
        warn(warnings, "no_ceiling",
             "Its {:g} Gbit/s cable carries less than {:.1f} GB/s, whatever the link says, so the rate was not held "
             "against the link",
             *cable, *cable / 8);
    } else if (has_no_link || slot.attachment == results::Attachment::thunderbolt) {
        warnings.push_back({"no_ceiling"});
    } else if (!slot.link.load.gb_per_s() && result.measured(checked_upload) != nullptr) {
        warnings.push_back({"not_judged",
                            "Its PCIe link could not be read under load, so its speed has nothing to be held against. "
                            "See `slotbench topology`."});
    }
    if (!slot.pcie_errors && !has_no_link) {
        warnings.push_back({"errors_unknown"});
    }
}

WarningList warnings_of_gpu(const CheckedGpu& gpu, const MachineCheck& check) {
    if (!gpu.result) {
        const auto reason = without_full_stop(gpu.reason);
        return {gpu.status == results::Status::failed
                    ? results::Warning("gpu_unopened", fmt::format("It is on PCI, but cannot be opened. {}.", reason))
                    : results::Warning("not_judged", fmt::format("It was not measured. {}.", reason))};
    }
    const auto& result = *gpu.result;
    const auto like = cards_like(gpu, result, check);
    auto warnings = warnings_of_benchmarks(result);
    // The slot is judged again, now beside the other cards.
    const auto alone = slot_warnings(result);
    std::ranges::copy(slot_warnings(result, like), std::back_inserter(warnings));
    std::ranges::copy_if(result.warnings, std::back_inserter(warnings),
                         [&](const auto& warning) { return std::ranges::count(alone, warning) == 0; });
    judge_rates(result, like, warnings);
    judge_gpu_expectations(check.expected, result, warnings);
    judge_what_is_unknown(result, warnings);
    suggest_better_slot(result, check.cpu_slots, warnings);
    const std::size_t planned = result.options.soak_s ? 4 : 3;  // latency, upload, download and any soak
    if (!check.finished && result.benchmarks.size() < planned) {
        warnings.push_back({"not_judged", "It was not measured in full. The check was stopped first."});
    }
    return warnings;
}

WarningList warnings_of_machine(const MachineCheck& check) {
    WarningList warnings;
    // A job that was given two of eight cards may expect either number.
    if (const auto expected = check.expected.gpus;
        expected && *expected != check.gpus_on_machine && *expected != check.gpus_allowed) {
        warnings.push_back(
            {"expectation_missed", fmt::format("The machine has {} GPU{}, and --expect-gpus asks for {}.{}",
                                               check.gpus_on_machine, check.gpus_on_machine == 1 ? "" : "s", *expected,
                                               *expected > check.gpus_on_machine
                                                   ? " PCI does not show the rest: check their power cables and risers."
                                                   : "")});
    }
    if (!check.finished) {
        warnings.push_back({"not_judged", "The check was stopped before its end."});
    }
    if (!check.confined_by.empty()) {
        warnings.push_back(
            {"gpus_left_out", confinement_sentence(check.confined_by, check.gpus_allowed, check.gpus_on_machine)});
    }
    return warnings;
}

}  // namespace

results::Verdict verdict_of(std::span<const results::Warning> warnings) {
    using enum results::Verdict;
    auto worst = ok;
    for (const auto& [code, message, severity] : warnings) {
        const bool unsure = severity == Severity::unreliable || (code == "gpu_busy" && severity == Severity::warning);
        worst = std::max(worst, severity == Severity::fault     ? fault
                                : unsure                        ? inconclusive
                                : severity == Severity::warning ? warning
                                                                : ok);
    }
    return worst;
}

bool is_of_a_benchmark(const results::Warning& warning, const results::Result& result) {
    return std::ranges::any_of(result.benchmarks, [&](const results::Benchmark& each) {
        const auto own = std::ranges::find(each.warnings, warning.code, &results::Warning::code);
        return own != each.warnings.end() && own->severity >= warning.severity;
    });
}

bool is_doubted(const CheckedGpu& gpu, const results::Benchmark& benchmark) {
    if (!gpu.result) {
        return false;
    }
    const auto reaches_all = [&](const results::Warning& warning) {
        return warning.severity == Severity::unreliable && !is_of_a_benchmark(warning, *gpu.result);
    };
    return gpu.result->doubt(benchmark) != nullptr || std::ranges::any_of(gpu.warnings, reaches_all);
}

bool has_misbehaved(const results::Result& result) {
    return std::ranges::any_of(result.benchmarks, &results::Benchmark::went_wrong) ||
           (result.other_use && result.other_use->look_gave_wrong_data.value_or(false));
}

MachineCheck judged(MachineCheck check) {
    for (auto& gpu : check.gpus) {
        if (gpu.result) {
            gpu.result = judged(std::move(*gpu.result));
        }
    }
    for (auto& gpu : check.gpus) {
        gpu.warnings = warnings_of_gpu(gpu, check);
    }
    check.warnings = warnings_of_machine(check);
    judge_shared_links(check);
    judge_peers(check);

    std::ranges::stable_sort(check.warnings, std::greater(), &results::Warning::severity);
    check.verdict = verdict_of(check.warnings);
    for (auto& gpu : check.gpus) {
        std::ranges::stable_sort(gpu.warnings, std::greater(), &results::Warning::severity);
        gpu.verdict = verdict_of(gpu.warnings);
        check.verdict = std::max(check.verdict, gpu.verdict);
    }
    check.summary = summary_of(check);
    return check;
}

ExitCode exit_code_of(const MachineCheck& check) {
    return check.verdict == results::Verdict::fault          ? ExitCode::limit_missed
           : check.verdict == results::Verdict::inconclusive ? ExitCode::inconclusive
                                                             : ExitCode::done;
}

}  // namespace slotbench::analysis
