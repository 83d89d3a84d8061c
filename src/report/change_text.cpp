#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/warnings.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Change;
using analysis::Outcome;
using analysis::Shift;

std::string gpu_name(const analysis::Run& run) {
    return analysis::machine_name(run) + " " + analysis::position_of(run.result).address;
}

std::string run_list(const std::vector<const analysis::Run*>& runs, std::size_t most) {
    std::vector<std::pair<std::string, std::string>> gpus;
    std::ranges::transform(runs, std::back_inserter(gpus), [](const analysis::Run* run) {
        return std::pair(analysis::machine_name(*run), analysis::position_of(run->result).address);
    });
    return gpu_list(gpus, most);
}

std::string signed_percent(double ratio) {
    return fmt::format("{:+.1f}", std::round(1000 * (ratio - 1)) / 10 + 0.0);
}

std::string shift_table(const Terminal& terminal, const Change& change) {
    std::vector<Row> rows{{"benchmark", "before", "after", "change %", "95 % range", "verdict"}};
    std::vector tones{Tone::faint};
    for (const auto& shift : change.shifts) {
        rows.push_back({analysis::key_text(shift.key), format_value(shift.before),
                        format_value(shift.after) + " " + shift.unit, signed_percent(shift.after / shift.before),
                        signed_percent(shift.ratio[0]) + " to " + signed_percent(shift.ratio[1]),
                        verdict_text(shift.outcome, shift.worse)});
        tones.push_back(shift.outcome != Outcome::real ? Tone::plain : shift.worse ? Tone::warning : Tone::good);
    }
    auto text = terminal.table(rows, {Align::left, Align::right, Align::right, Align::right, Align::right}, "", tones);
    if (change.pairs.size() > 1) {
        text += terminal.paragraph(
            "Each row is the geometric mean over the GPUs, so no single GPU need have its figures.", "", Tone::faint);
    }
    std::vector<std::string> hits;
    for (const auto& shift : change.shifts) {
        if (results::spec_of(shift.key.name).counts_cache_hits) {
            hits.push_back(shift.key.name);
        }
    }
    return hits.empty()
               ? text
               : text + terminal.paragraph(fmt::format("Cache hits, and not link speed: {}.", fmt::join(hits, ", ")),
                                           "", Tone::faint);
}

/// "BIOS 1.2 to 1.4 (all GPUs); driver ...". A kind with many values is cut to its two most common.
std::string side_changes_text(const Change& change, bool details) {
    std::vector<std::string> parts;
    std::map<std::string, std::size_t> seen;
    for (const auto& [what, gpus] : change.side_changes) {
        const auto share = change.pairs.size() == 1      ? ""
                           : gpus == change.pairs.size() ? " (all GPUs)"
                                                         : " (" + counted(gpus, "GPU") + ")";
        if (const auto rank = ++seen[what.name]; details || rank <= 2) {
            parts.push_back(fmt::format("{} from {} to {}{}", what.name, what.first, what.second, share));
        } else if (rank == 3) {
            parts.back() += " and in other ways";
        }
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

/// "8 % worse", or "16 times better".
std::string move_text(double ratio, bool worse) {
    return (ratio > 3 ? format_margin(ratio) + " times" : format_percent(std::abs(ratio - 1))) +
           (worse ? " worse" : " better");
}

std::string moved_figure_text(const analysis::Difference& difference) {
    const bool worse = difference.worse_by() > 0;
    return fmt::format("{} is {}, {} from {}", analysis::key_text(difference.other->key),
                       worse ? format_percent(difference.worse_by()) + " worse" : move_text(difference.ratio(), false),
                       figure_text(*difference.other), format_value(difference.baseline->value));
}

std::string loss_text(const analysis::Loss& loss) {
    return loss.gpu->title + ": " + moved_figure_text(*loss.difference);
}

std::string machine_losses_text(const Terminal& terminal, const std::vector<analysis::MachineLoss>& losses,
                                std::size_t most) {
    std::string text;
    for (const auto& loss : std::span(losses).first(std::min(losses.size(), most))) {
        const auto least = format_percent(loss.worse_by[0]);
        const auto largest = format_percent(loss.worse_by[1]);
        text += terminal.paragraph(
            fmt::format("{}: {} is {} worse on all {} GPUs", analysis::machine_name(*loss.run),
                        analysis::key_text(loss.key),
                        least == largest ? least : fmt::format("{} to {}", least, largest), loss.gpus),
            "  ");
    }
    const auto cut = losses.size() > most ? fmt::format(" ({} of {}; --details lists all)", most, losses.size()) : "";
    return losses.empty() ? ""
                          : terminal.paragraph(
                                "Worse as a whole, which a host's drift can cause too, so measure again" + cut + ":") +
                                text;
}

std::string losses_text(const Terminal& terminal, const std::vector<analysis::Loss>& losses, const std::string& heading,
                        std::size_t most) {
    std::string text;
    for (const auto& loss : std::span(losses).first(std::min(losses.size(), most))) {
        text += terminal.paragraph(loss_text(loss), "  ");
    }
    const auto cut = losses.size() > most ? fmt::format(" ({} of {}; --details lists all)", most, losses.size()) : "";
    return losses.empty() ? "" : terminal.paragraph(heading + cut + ":") + text;
}

std::string shortfall_text(const analysis::Shortfall& shortfall) {
    return fmt::format("{} has {}, and had {}. Its check was confined, so it cannot show which is gone.",
                       analysis::machine_name(*shortfall.run), counted(shortfall.gpus_after, "GPU"),
                       shortfall.gpus_before);
}

std::string absences_text(const Terminal& terminal, const Change& change, std::size_t most) {
    std::string text;
    const auto add = [&](const std::vector<const analysis::Run*>& runs, const std::string& lead, std::size_t named,
                         Tone tone = Tone::plain) {
        text += runs.empty() ? "" : terminal.paragraph(lead + ": " + run_list(runs, named) + ".", "", tone);
    };
    add(change.went, "Gone, though the machine was measured again", SIZE_MAX, Tone::fault);
    for (const auto& shortfall : change.shortfalls) {
        text += terminal.paragraph(shortfall_text(shortfall), "", Tone::fault);
    }
    add(change.came, "New, with nothing to compare", most);
    add(change.unmeasured, "Not measured again", most);
    add(change.unsteady, "Runs on one side disagree, so the newest was taken", most, Tone::warning);
    std::map<std::vector<const analysis::Run*>, std::vector<std::string>> benchmarks_by_gpus;
    for (const auto& [key, runs] : change.uncompared) {
        benchmarks_by_gpus[runs].push_back(analysis::key_text(key));
    }
    for (const auto& [runs, names] : benchmarks_by_gpus) {
        add(runs, fmt::format("Not compared on {} (missing or unreliable on one side)", fmt::join(names, ", ")), most,
            Tone::warning);
    }
    return text;
}

/// "upload-dma by 8 % and 2 more", the largest first. Empty if none moved that way.
std::string shifts_phrase(const Change& change, bool worse) {
    std::vector<const Shift*> moved;
    for (const auto& shift : change.shifts) {
        if (shift.outcome == Outcome::real && shift.worse == worse) {
            moved.push_back(&shift);
        }
    }
    if (moved.empty()) {
        return "";
    }
    // What crosses the link comes before a control or a rate of cache hits.
    const auto* main = std::ranges::max(moved, {}, [](const Shift* each) {
        const auto& spec = results::spec_of(each->key.name);
        return std::pair(spec.link_use != results::LinkUse::none && !spec.counts_cache_hits,
                         std::abs(std::log(each->after / each->before)));
    });
    return fmt::format("{} is {}{}", analysis::key_text(main->key), move_text(main->after / main->before, worse),
                       moved.size() == 1 ? ""
                                         : fmt::format(", and {} {} too", counted(moved.size() - 1, "other benchmark"),
                                                       worse ? "worsened" : "improved"));
}

/// The GPUs that lost. Under a limit that some exceed it counts those, and says how many of them may be noise.
std::string losses_phrase(const Change& change, std::optional<double> limit) {
    const auto all = counted(change.pairs.size(), "GPU");
    if (change.above_limit.empty()) {
        return change.worst.empty() ? "" : fmt::format("{} of {} got worse", change.worst.size(), all);
    }
    std::set<const analysis::Group*> sure;
    std::ranges::transform(change.worst, std::inserter(sure, sure.end()), &analysis::Loss::gpu);
    const auto unsure = static_cast<std::size_t>(std::ranges::count_if(change.above_limit, [&](const auto& loss) {
        return !sure.contains(loss.gpu) && !loss.difference->significant;
    }));
    return fmt::format(
        "{} of {} lost more than the limit of {:g} %{}", change.above_limit.size(), all, 100 * limit.value_or(0),
        unsure == 0                           ? ""
        : unsure == change.above_limit.size() ? ", though that may be noise"
                                              : fmt::format(", though for {} that may be noise", unsure));
}

/// "the fault of node1 0000:05:00.0 is gone, and its upload-dma is 16 times better, ...".
std::string repairs_phrase(const Change& change) {
    if (change.repairs.size() != 1) {
        return change.repairs.empty() ? "" : fmt::format("the faults of {} GPUs are gone", change.repairs.size());
    }
    const auto& repair = change.repairs.front();
    if (change.pairs.size() == 1) {
        return "the earlier fault is gone";
    }
    return fmt::format("the fault of {} is gone{}", repair.gpu->title,
                       repair.gain == nullptr ? "" : ", and its " + moved_figure_text(*repair.gain));
}

std::string change_answer(const Change& change, std::optional<double> limit = {}) {
    std::vector<std::string> parts;
    if (!change.faults.empty()) {
        std::set<const analysis::Run*> gpus;
        std::ranges::transform(change.faults, std::inserter(gpus, gpus.end()), &analysis::NewFault::run);
        parts.push_back(counted(gpus.size(), "GPU") + " with a new fault");
    }
    auto gone = change.went.size();
    for (const auto& shortfall : change.shortfalls) {
        gone += shortfall.gpus_before - shortfall.gpus_after;
    }
    if (gone > 0) {
        parts.push_back(counted(gone, "GPU") + " gone");
    }
    const auto worse = shifts_phrase(change, true);
    parts.push_back(worse);
    if (worse.empty() || !change.above_limit.empty()) {
        parts.push_back(losses_phrase(change, limit));
    }
    if (const auto& losses = change.machine_losses; !losses.empty() && change.above_limit.empty()) {
        parts.push_back(fmt::format(
            "every GPU of {} may have got worse",
            losses.size() == 1 ? analysis::machine_name(*losses.front().run) : counted(losses.size(), "machine")));
    }
    parts.push_back(repairs_phrase(change));
    const auto better = shifts_phrase(change, false);
    parts.push_back(better);
    const auto with_gain = std::ranges::count_if(change.repairs, [](const auto& each) { return each.gain != nullptr; });
    if (better.empty() && std::ssize(change.best) > with_gain) {
        parts.push_back(fmt::format("{} of {} got better", change.best.size(), counted(change.pairs.size(), "GPU")));
    }
    std::erase(parts, "");
    if (!parts.empty()) {
        return fmt::format("{}.", fmt::join(parts, "; "));
    }
    const auto is_open = [](const Shift& shift) { return shift.outcome == Outcome::inconclusive; };
    return change.shifts.empty() ? "Inconclusive: no reliable figure could be compared."
           : std::ranges::any_of(change.shifts, is_open)
               ? "Inconclusive: the results scatter too widely to rule out a change."
           : change.uncompared.empty() ? "No change was found beyond noise."
                                       : "No change was found beyond noise, in what could be compared.";
}

std::string breach_line(const analysis::Breach& breach, double limit) {
    if (const auto* entry = breach.failed) {
        return fmt::format("{}, {}: {} failed: {}", breach.group->title, breach.pool->label,
                           analysis::key_text({entry->name, entry->path, entry->direction}), entry->what_went_wrong());
    }
    const auto* difference = breach.difference;
    return fmt::format(
        "{}, {}: {} is {} worse, above the limit of {:g} %{}.", breach.group->title,
        difference != nullptr ? comparison_heading(*breach.comparison)
                              : "the newest run in " + breach.pool->label + " against the first",
        benchmark_label((difference != nullptr ? difference->other : breach.drifted)->key),
        format_percent(breach.worse_by), 100 * limit,
        difference != nullptr && difference->outcome() == Outcome::within_noise ? ", though within noise" : "");
}

}  // namespace

std::string change_text(const Terminal& terminal, const Change& change, std::optional<double> limit, bool details) {
    const std::size_t most = details ? SIZE_MAX : 5;
    std::set<std::string> marks;
    for (const auto& gpu : change.pairs) {
        std::ranges::for_each(gpu.pools, [&](const analysis::Pool& pool) { marks.insert(source_mark(pool.result())); });
    }
    marks.erase("");
    auto text = terminal.paragraph(fmt::format("Before and after: {} in {}, each against itself{}",
                                               counted(change.pairs.size(), "GPU"), counted(change.machines, "machine"),
                                               marks.empty() ? "" : fmt::format(" ({})", fmt::join(marks, ", "))));
    for (const auto& [run, message] :
         std::span(change.faults).first(std::min(change.faults.size(), details ? SIZE_MAX : 10))) {
        text += terminal.paragraph(gpu_name(*run) + ": " + message, "FAULT ", Tone::fault);
    }
    for (const auto& repair : std::span(change.repairs).first(std::min(change.repairs.size(), most))) {
        text += terminal.paragraph(repair.gpu->title + " no longer has this fault: " + what_was_seen(repair.fault),
                                   "Mended ", Tone::good);
    }
    text += change.shifts.empty() ? "" : "\n" + shift_table(terminal, change);
    const auto others = side_changes_text(change, details);
    text += "\n" + terminal.paragraph(others.empty() ? "nothing that slotbench records." : others + ".",
                                      "What else changed: ");
    text += change.above_limit.empty()
                ? losses_text(terminal, change.worst, "The GPUs that lost most", most)
                : losses_text(terminal, change.above_limit,
                              fmt::format("Above the limit of {:g} %", 100 * limit.value_or(0)), most);
    text += machine_losses_text(terminal, change.machine_losses, most);
    text += change.pairs.size() == 1 ? "" : losses_text(terminal, change.best, "The GPUs that gained most", most);
    const auto verdict = !limit || !change.above_limit.empty() ? ""
                         : change.passes() ? fmt::format(" No GPU is worse by more than {:g} %.", 100 * *limit)
                                           : " The check fails.";
    auto answer = change_answer(change, limit);
    if (answer.starts_with("the ") || answer.starts_with("every ")) {  // a benchmark's name keeps its small letter
        answer.front() = answer.front() == 't' ? 'T' : 'E';
    }
    return text + absences_text(terminal, change, most) + "\n" + terminal.paragraph(answer + verdict, "", Tone::bold);
}

std::string last_run_text(const Terminal& terminal, const Change& change) {
    const auto& last = change.pairs.front().pools.front().result();
    auto answer = change_answer(change);
    answer = answer.starts_with("No ") ? "n" + answer.substr(1) : answer;
    const auto others = side_changes_text(change, false);
    constexpr std::size_t date_length = 10;
    return terminal.paragraph(fmt::format("Since this slot's last run{}: {}{}",
                                          last.time ? ", on " + last.time->substr(0, date_length) : "", answer,
                                          others.empty() ? "" : " Also changed: " + others + "."));
}

std::vector<std::string> missed_limit_lines(const analysis::Answers& answers, std::optional<double> limit) {
    std::vector<std::string> lines;
    if (!limit) {
        return lines;
    }
    for (const auto& group : answers.study) {
        for (const auto& pool : group.pools) {
            std::vector<std::string> names;
            std::ranges::transform(pool.unreliable, std::back_inserter(names),
                                   [](const auto& figure) { return analysis::key_text(figure.key); });
            if (!names.empty()) {
                lines.push_back(fmt::format("{}, {}: unreliable, and so not checked: {}.", group.title, pool.label,
                                            fmt::join(names, ", ")));
            }
        }
    }
    std::ranges::transform(answers.breaches, std::back_inserter(lines),
                           [&](const auto& each) { return breach_line(each, *limit); });
    if (const auto& change = answers.change) {
        constexpr std::size_t most_named = 8;
        std::vector<const analysis::Run*> above;
        std::ranges::transform(change->above_limit, std::back_inserter(above),
                               [](const auto& loss) { return loss.gpu->pools.back().runs.back(); });
        if (!above.empty()) {
            lines.push_back(fmt::format("{} got worse, above the limit of {:g} %: {}.", counted(above.size(), "GPU"),
                                        100 * *limit, run_list(above, most_named)));
        }
        for (const auto& [run, message] :
             std::span(change->faults).first(std::min(change->faults.size(), most_named))) {
            lines.push_back(gpu_name(*run) + ": " + message);
        }
        std::ranges::transform(change->shortfalls, std::back_inserter(lines), shortfall_text);
        if (!change->went.empty()) {
            lines.push_back("gone since the baseline: " + run_list(change->went, most_named) + ".");
        }
    }
    return lines;
}

}  // namespace slotbench::report
