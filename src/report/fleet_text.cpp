#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/warnings.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using analysis::GpuHealth;
using analysis::Health;

std::string survey_caption(const analysis::Survey& survey) {
    const auto with_run = std::ranges::find_if(survey.gpus, [](const GpuHealth& gpu) {
        return gpu.run != nullptr && gpu.run->result.source != results::Source::measured;
    });
    const auto text = fmt::format("Outliers against the same position on like machines: {} of {}",
                                  survey.outliers.empty() ? "none" : std::to_string(survey.outlying_gpus),
                                  counted(survey.judged_gpus, "GPU"));
    return with_run == survey.gpus.end() ? text : marked(text, with_run->run->result);
}

std::string outliers_sentence(const std::vector<analysis::Outlier>& outliers) {
    const auto& worst = outliers.front();
    const auto& unit = worst.benchmark->unit;
    return fmt::format(
        "{} is {} worse than on like GPUs: {} {} against {}{}.", benchmark_label({worst.benchmark->name}),
        format_percent(worst.worse_by), format_value(worst.value), unit, format_value(worst.median),
        outliers.size() == 1
            ? ""
            : fmt::format(", and {} more {} out too", outliers.size() - 1, outliers.size() == 2 ? "stands" : "stand"));
}

std::string gaps_sentence(const std::vector<analysis::Gap>& gaps) {
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& gap : gaps) {
        by_reason[gap.reason].push_back(gap.benchmark);
    }
    std::vector<std::string> parts;
    parts.reserve(by_reason.size());
    for (const auto& [reason, names] : by_reason) {
        parts.push_back(fmt::format("{} ({}{})", fmt::join(names, ", "),
                                    results::find_warning(reason) != nullptr ? "unreliable: " : "", reason));
    }
    return fmt::format("Not judged on {}.", fmt::join(parts, "; "));
}

/// GPUs with one cause share a paragraph, in the order in which the first of each comes.
std::string gpu_paragraphs(const Terminal& terminal, const std::vector<const GpuHealth*>& gpus, bool details) {
    constexpr std::array leads{"ok       ", "Warning  ", "Stale    ", "Unjudged ", "MISSING  ", "FAULT    "};
    constexpr std::array tones{Tone::plain, Tone::plain, Tone::warning, Tone::warning, Tone::fault, Tone::fault};
    constexpr std::size_t most_warnings = 5;
    std::map<std::pair<Health, std::string>, std::vector<std::pair<std::string, std::string>>> sharers;
    std::vector<const decltype(sharers)::value_type*> order;
    for (const auto* gpu : gpus) {
        const auto [place, is_new] = sharers.try_emplace({gpu->health, cause_text(*gpu)});
        place->second.emplace_back(gpu->machine, gpu->address);
        if (is_new) {
            order.push_back(&*place);
        }
    }
    std::string text;
    std::size_t warnings = 0;
    for (const auto* each : order) {
        const auto& [health, cause] = each->first;
        const bool may_cut = health == Health::warning && !details;
        if (!may_cut || ++warnings <= most_warnings) {
            const auto index = static_cast<std::size_t>(health);
            text += terminal.paragraph(
                gpu_list(each->second, may_cut ? most_warnings : SIZE_MAX) + (cause.empty() ? "" : ": " + cause),
                leads.at(index), tones.at(index));
        }
    }
    return warnings <= most_warnings
               ? text
               : text + terminal.paragraph(fmt::format("{} more; --details lists them.", warnings - most_warnings),
                                           leads[1]);
}

std::string survey_answer(const analysis::Survey& survey) {
    const auto count = [&](auto test) { return static_cast<std::size_t>(std::ranges::count_if(survey.gpus, test)); };
    auto text = survey.drain.empty()
                    ? fmt::format("No fault was found in {}.", counted(survey.machines, "machine"))
                    : fmt::format("Drain {} of {}.", survey.drain.size(), counted(survey.machines, "machine"));
    if (survey.drain.size() > 2) {  // fewer are plain from the lines above
        text.back() = ':';
        text += fmt::format(" {}.", fmt::join(survey.drain, ", "));
    }
    if (const auto unjudged =
            count([](const GpuHealth& gpu) { return gpu.health == Health::unjudged && !gpu.judged; })) {
        text += " " + counted(unjudged, "more GPU") + " could not be judged.";
    }
    if (const auto partly = count([](const GpuHealth& gpu) { return gpu.health == Health::unjudged && gpu.judged; })) {
        text += " " + counted(partly, "GPU") + " could be judged only in part.";
    }
    if (const auto stale = count([](const GpuHealth& gpu) { return gpu.stale_days.has_value(); })) {
        text += " Stale: " + counted(stale, "GPU") + ".";
    }
    return survey.unreadable.empty() ? text
                                     : text + " " + counted(survey.unreadable.size(), "file") + " could not be read.";
}

}  // namespace

std::string gpu_list(const std::vector<std::pair<std::string, std::string>>& gpus, std::size_t most) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [machine, address] : gpus) {
        ++counts[machine];
    }
    std::vector<std::string> names;
    std::size_t named = 0;
    for (const auto& [machine, address] : gpus) {
        auto& count = counts[machine];
        if (count == 0 || names.size() >= most) {
            continue;
        }
        const bool folded = count > (address.empty() ? 1U : 2U);
        names.push_back(folded            ? fmt::format("{} ({} GPUs)", machine, count)
                        : address.empty() ? machine
                                          : fmt::format("{} {}", machine, address));
        named += folded ? std::exchange(count, 0) : 1;
    }
    return fmt::format("{}{}", fmt::join(names, ", "),
                       named == gpus.size() ? "" : fmt::format(" and {} more", gpus.size() - named));
}

std::string cause_text(const GpuHealth& gpu) {
    if (gpu.health == Health::missing) {
        return fmt::format("The machine has {}{}, and like machines have {}.",
                           gpu.run->gpus_on_machine() == gpu.gpus_present ? "" : "results of ",
                           counted(gpu.gpus_present, "GPU"), gpu.gpus_usual);
    }
    if (gpu.left_out) {
        return fmt::format("The check counted {}, but was confined to others.", counted(gpu.gpus_present, "GPU"));
    }
    std::vector<std::string> parts;
    for (const auto& [run, benchmark] : gpu.failures) {
        add_once(parts, fmt::format("{} failed: {}.", benchmark->name, benchmark->what_went_wrong()));
    }
    for (const auto& warning : gpu.warnings) {
        if (warning.severity >= results::Severity::unreliable) {
            add_once(parts, what_was_seen(warning));
        }
    }
    if (!gpu.outliers.empty()) {
        parts.push_back(outliers_sentence(gpu.outliers));
    }
    for (const auto& [name, usual, own] : gpu.oddities) {
        parts.push_back(fmt::format("Its {} is {}, where like machines have {}.", name, own, usual));
    }
    const bool was_opened = gpu.run != nullptr && !gpu.run->result.benchmarks.empty();
    if (!gpu.gaps.empty()) {
        parts.push_back(gaps_sentence(gpu.gaps));
    } else if (!gpu.judged && was_opened && gpu.health != Health::fault &&
               gpu.run->verdict == results::Verdict::unknown) {
        parts.push_back(fmt::format("It has no headline that {} like GPUs share.", analysis::least_peers));
    }
    if (gpu.stale_days) {
        parts.push_back(fmt::format("Its newest result is {} older than the fleet's.",
                                    counted(static_cast<std::size_t>(*gpu.stale_days), "day")));
    }
    // Lesser warnings are told only where nothing above gives a cause.
    if (gpu.oddities.empty() && (parts.empty() || gpu.health == Health::fault)) {
        for (const auto& warning : gpu.warnings) {
            add_once(parts, what_was_seen(warning));
        }
    }
    return fmt::to_string(fmt::join(parts, " "));
}

std::string survey_text(const Terminal& terminal, const analysis::Survey& survey, bool details) {
    auto gpus = survey.troubled();
    // Among equally troubled GPUs, those of one machine stand together, where its worst one would.
    std::map<std::string, std::size_t> ranks;
    for (const auto* gpu : gpus) {
        ranks.try_emplace(gpu->machine, ranks.size());
    }
    std::ranges::stable_sort(gpus, [&](const GpuHealth* a, const GpuHealth* b) {
        return a->health != b->health ? a->health > b->health : ranks.at(a->machine) < ranks.at(b->machine);
    });
    for (const auto& gpu : survey.gpus) {
        if (details && gpu.health == Health::ok) {
            gpus.push_back(&gpu);
        }
    }
    auto text = gpu_paragraphs(terminal, gpus, details);
    for (const auto& [file, problem] : survey.unreadable) {
        text += terminal.paragraph(fmt::format("{}: {}.", file, problem), "Unread   ", Tone::warning);
    }
    return terminal.paragraph(survey_caption(survey)) + (text.empty() ? "" : "\n" + text) + "\n" +
           terminal.paragraph(survey_answer(survey), "", Tone::bold);
}

Table outlier_table(const analysis::Survey& survey) {
    Table table{survey_caption(survey), {"machine", "address", "health", "cause"}};
    for (const auto* gpu : survey.troubled()) {
        table.rows.push_back({gpu->machine, gpu->address, std::string(health_name(gpu->health)), cause_text(*gpu)});
    }
    table.notes.push_back(survey_answer(survey));
    return table;
}

}  // namespace slotbench::report
