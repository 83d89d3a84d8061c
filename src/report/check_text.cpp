#include "slotbench/report/check_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "slotbench/analysis/judge/together.hpp"
#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/screens.hpp"
#include "together_text.hpp"

namespace slotbench::report {
namespace {

using results::CheckedGpu;
using results::MachineCheck;
using results::Severity;
using results::Verdict;

constexpr std::size_t screen_lines = 28;  // and two more, for the file's name and the verdict

std::string in_capitals(std::string_view word) {
    std::string text;
    std::ranges::transform(word, std::back_inserter(text),
                           [](char letter) { return static_cast<char>(std::toupper(letter)); });
    return text;
}

std::string verdict_word(Verdict verdict) {
    return verdict == Verdict::fault          ? "FAULT"
           : verdict == Verdict::inconclusive ? "UNSURE"
                                              : std::string(name_of(verdict));
}

results::Slot slot_of_gpu(const CheckedGpu& gpu) {
    return (gpu.result ? gpu.result->slot : gpu.slot).value_or(results::Slot{});
}

std::string short_card_name(std::string_view name) {
    for (const std::string_view brand : {"NVIDIA ", "GeForce ", "AMD ", "Radeon ", "Intel(R) "}) {
        name.remove_prefix(name.starts_with(brand) ? brand.size() : 0);
    }
    // A cut is marked, or an RTX 3060 Ti would pass for another card.
    const auto whole = printable(name.substr(0, name.find(" (")));
    const auto fits = [](std::string_view text) { return display_width(text) < 21; };
    return display_width(whole) <= 21 ? whole : fmt::format("{:.20}…", wrap_words(whole, fits).front());
}

std::string wired_to(const results::Slot& slot) {
    using enum results::Attachment;
    if (slot.attachment == chipset && slot.chipset_hops > 1U) {
        return fmt::format("{} chipsets", slot.chipset_hops.value_or(0));
    }
    return slot.attachment == unknown ? "-" : slot.attachment == cpu ? "CPU" : std::string(name_of(slot.attachment));
}

/// The link that holds the GPU back: its own, or a degraded one further up.
std::string link_cell(const CheckedGpu& gpu) {
    if (const auto link = gpu.result ? analysis::degraded_link(*gpu.result) : std::nullopt) {
        return fmt::format("{} (of {})", results::format_link(link->load), results::format_link(link->best));
    }
    const auto load = slot_of_gpu(gpu).link.load;
    return load.gb_per_s() ? results::format_link(load) : "-";
}

std::string about_three_digits(double value) {
    return fmt::format("{:.{}f}", value, value < 99.95 ? 1 : 0);
}

/// An unreliable figure has a question mark.
std::string figure_cell(const CheckedGpu& gpu, const char* name, const std::function<std::string(double)>& text) {
    const auto* benchmark = gpu.result ? gpu.result->measured(name) : nullptr;
    if (benchmark == nullptr || !benchmark->headline) {
        return "-";
    }
    return text(benchmark->headline->value.value_or(0)) + (analysis::is_doubted(gpu, *benchmark) ? "?" : "");
}

Row gpu_row(const CheckedGpu& gpu) {
    const auto slot = slot_of_gpu(gpu);
    const auto seconds_to_load = [](double gb_per_s) { return about_three_digits(20.0 * GiB / 1e9 / gb_per_s) + " s"; };
    return {gpu.index ? std::to_string(*gpu.index) : "-",
            gpu.address.substr(gpu.address.starts_with("0000:") ? 5 : 0),
            short_card_name(gpu.name),
            slot.name,
            wired_to(slot),
            link_cell(gpu),
            figure_cell(gpu, analysis::checked_upload, about_three_digits),
            figure_cell(gpu, analysis::checked_download, about_three_digits),
            figure_cell(gpu, analysis::checked_latency, [](double ns) { return fmt::format("{:.0f} ns", ns); }),
            figure_cell(gpu, analysis::checked_upload, seconds_to_load),
            verdict_word(gpu.verdict)};
}

/// A row stays one line. In a narrow window, columns give way in the order of this list.
std::string gpu_table(const MachineCheck& check, const Terminal& terminal) {
    using enum Align;
    auto rows = gpu_rows(check);
    std::vector alignment{left, left, left, left, left, left, right, right, right, right, left};
    std::vector tones{Tone::bold};
    for (const auto& gpu : check.gpus) {
        tones.push_back(gpu.verdict == Verdict::ok ? Tone::plain : tone_of(gpu.verdict));
    }
    const auto drop = [&](std::string_view heading) {
        const auto column = std::ranges::find(rows.front(), heading) - rows.front().begin();
        alignment.erase(alignment.begin() + column);
        std::ranges::for_each(rows, [&](Row& row) { row.erase(row.begin() + column); });
    };
    if (std::all_of(rows.begin() + 1, rows.end(), [](const Row& row) { return row[3].empty(); })) {
        drop("Slot");
    }
    for (const auto* heading : {"Latency", "down", "Wired to", "Card", "20 GiB"}) {
        if (terminal.table(rows, alignment) !=
            Terminal{.width = 1000, .colour = terminal.colour}.table(rows, alignment)) {
            drop(heading);
        }
    }
    return terminal.table(rows, alignment, "", tones);
}

/// All that one GPU has at this verdict: the first in full, then what else was seen. A fault takes in its warnings.
std::string findings_of_gpu(const CheckedGpu& gpu, Verdict verdict, bool details) {
    std::vector<std::string> seen;
    for (const auto& warning : gpu.warnings) {
        const auto own = analysis::verdict_of({&warning, 1});
        const auto sentence = std::string(analysis::first_sentence(warning.message)) + ".";
        if ((own == verdict || (own == Verdict::warning && verdict == Verdict::fault)) &&
            std::ranges::count(seen, sentence) == 0) {
            const bool with_advice = seen.empty() || details || verdict == Verdict::warning;
            seen.push_back(sentence);
            if (with_advice && warning.message.size() > sentence.size()) {
                add_once(seen, warning.message.substr(sentence.size() + 1));
            }
        }
    }
    if (!seen.empty() && verdict == Verdict::inconclusive && gpu.result && gpu.result->other_use &&
        !gpu.result->other_use->process_names.empty()) {
        seen.push_back(fmt::format("Other programs on it: {}.", fmt::join(gpu.result->other_use->process_names, ", ")));
    }
    return fmt::format("{}", fmt::join(seen, " "));
}

/// Says each text once, after all the GPUs that it is true of.
std::string paragraphs_by_gpu(const MachineCheck& check, const std::function<std::string(const CheckedGpu&)>& text_of,
                              const std::function<std::string(const std::string&)>& paragraph) {
    std::vector<std::pair<std::string, std::vector<const CheckedGpu*>>> groups;
    for (const auto& gpu : check.gpus) {
        if (const auto text = text_of(gpu); !text.empty()) {
            const auto same = std::ranges::find(groups, text, &decltype(groups)::value_type::first);
            (same != groups.end() ? *same : groups.emplace_back(text, std::vector<const CheckedGpu*>()))
                .second.push_back(&gpu);
        }
    }
    std::string all;
    for (const auto& [text, gpus] : groups) {
        all += paragraph(analysis::name_of_gpus(gpus) + ": " + text);
    }
    return all;
}

std::string findings_at(Verdict verdict, const MachineCheck& check, const Terminal& terminal, bool details) {
    const auto paragraph = [&](const std::string& text) {
        const auto word = fmt::format("{:<8}", in_capitals(verdict_word(verdict)));
        return terminal.styled(word, tone_of(verdict)) + terminal.paragraph(text, word).substr(word.size());
    };
    std::string text;
    for (const auto& warning : check.warnings) {
        text += analysis::verdict_of({&warning, 1}) == verdict ? paragraph(warning.message) : "";
    }
    const auto text_of = [&](const CheckedGpu& gpu) {
        const bool said_with_fault = verdict == Verdict::warning && gpu.verdict == Verdict::fault;
        return verdict > gpu.verdict || said_with_fault ? "" : findings_of_gpu(gpu, verdict, details);
    };
    return text + paragraphs_by_gpu(check, text_of, paragraph);
}

std::string notes_text(const MachineCheck& check, const Terminal& terminal,
                       const std::function<bool(const std::string&)>& wanted) {
    const auto paragraph = [&](const std::string& text) { return terminal.paragraph(text, "NOTE    "); };
    const auto is_wanted = [&](const results::Warning& each) {
        return each.severity == Severity::note && wanted(each.code);
    };
    std::string text;
    std::vector<std::string> codes;
    for (const auto& warning : check.warnings) {
        text += is_wanted(warning) ? paragraph(warning.message) : "";
    }
    for (const auto& gpu : check.gpus) {
        std::ranges::for_each(gpu.warnings,
                              [&](const auto& each) { is_wanted(each) ? add_once(codes, each.code) : void(); });
    }
    for (const auto& code : codes) {
        const auto text_of = [&](const CheckedGpu& gpu) {
            const auto note = std::ranges::find_if(
                gpu.warnings, [&](const auto& each) { return each.code == code && is_wanted(each); });
            return note != gpu.warnings.end() ? note->message : "";
        };
        text += paragraphs_by_gpu(check, text_of, paragraph);
    }
    return text;
}

std::string uuids_text(const MachineCheck& check, const Terminal& terminal, Verdict at_least) {
    constexpr std::size_t entry_columns = 46;
    std::vector<Row> rows;
    for (const auto& gpu : check.gpus) {
        if (gpu.uuid && gpu.index && gpu.verdict >= at_least) {
            if (rows.empty() || 8 + rows.back().size() * entry_columns > terminal.width) {
                rows.push_back({rows.empty() ? "UUID  " : ""});
            }
            rows.back().push_back(fmt::format("{}: {}", *gpu.index, *gpu.uuid));
        }
    }
    return terminal.table(rows, {}, "", std::vector(rows.size(), Tone::faint));
}

const results::Benchmark* soak_of_gpu(const CheckedGpu& gpu) {
    const auto* soak = gpu.result ? gpu.result->measured("soak") : nullptr;
    return soak != nullptr && !soak->points.empty() ? soak : nullptr;
}

/// It names no rate, so that cards which saw the same share a line.
std::string what_soak_saw(const CheckedGpu& gpu) {
    const auto* soak = soak_of_gpu(gpu);
    if (soak == nullptr || !gpu.result) {
        return "";
    }
    const auto count = [](const std::optional<std::uint64_t>& number, const std::string& noun) {
        return number ? counted(*number, noun) : noun + "s unknown";
    };
    const auto health = soak->link_health.value_or(results::LinkHealth{});
    const double ran_s = soak->points.back().time_s.value_or(0);
    const double asked_s = gpu.result->options.soak_s.value_or(ran_s);
    const bool cut_short = std::ranges::count(soak->warnings, "interrupted", &results::Warning::code) > 0;
    return fmt::format("{}{} s, {}, {}, {}.", cut_short ? about_three_digits(ran_s) + " of " : "",
                       format_value(asked_s), count(soak->data_errors, "data error"),
                       count(health.downtrainings, "link drop"), count(health.pcie_errors, "PCIe error"));
}

std::string soak_text(const MachineCheck& check, const Terminal& terminal, std::size_t lines) {
    const auto paragraph = [&](const std::string& text) { return terminal.paragraph(text, "SOAK    "); };
    const auto in_full = paragraphs_by_gpu(check, what_soak_saw, paragraph);
    const auto soaked = static_cast<std::size_t>(
        std::ranges::count_if(check.gpus, [](const CheckedGpu& gpu) { return soak_of_gpu(gpu) != nullptr; }));
    const auto in_brief = paragraph(counted(soaked, "GPU") + " were soaked; --details says what each saw.");
    return soaked < 2 || count_lines(in_full) <= std::max(lines, count_lines(in_brief)) ? in_full : in_brief;
}

/// A link that is below its best with no fault may be meant so, and then its own rate is the one to go by.
std::string healthy_rates_sentence(const MachineCheck& check) {
    std::vector<std::string> rates;
    const auto add = [&](const results::LinkState& link) {
        if (const auto rate = analysis::expected_gb_per_s(link)) {
            add_once(rates, fmt::format("{:.{}f} GB/s at {}", *rate, *rate < 20 ? 1 : 0, results::format_link(link)));
        }
    };
    for (const auto& gpu : check.gpus) {
        if (gpu.result) {
            add(gpu.verdict == Verdict::fault ? results::LinkState{} : analysis::ceiling_of(*gpu.result));
            add(analysis::healthy_ceiling_of(*gpu.result));
        }
    }
    return rates.empty() ? ""
                         : "After packet headers, a healthy path gives up to about " + analysis::listed(rates) + ". ";
}

/// How to read the table, and where to read on.
std::string footnote_text(const MachineCheck& check, const Terminal& terminal) {
    auto shown = check.warnings;
    bool has_mark = false;
    for (const auto& gpu : check.gpus) {
        shown.insert(shown.end(), gpu.warnings.begin(), gpu.warnings.end());
        has_mark = has_mark || std::ranges::any_of(gpu_row(gpu), [](const auto& cell) { return cell.ends_with('?'); });
    }
    const auto rates = healthy_rates_sentence(check);
    const auto text = rates + (rates.empty() ? "" : "\"20 GiB\" is the time to load that much. ") +
                      (has_mark ? "A figure with ? is not relied on. " : "");
    const auto ending_with = [&](const std::string& last) {
        return text.empty() && last.empty() ? "" : terminal.paragraph(text + last, "", Tone::faint);
    };
    const auto all_is_well =
        ending_with(rates.empty() ? "" : "Once the work fits in one card's memory, the slot hardly matters.");
    // The codes take the place of that sentence, and no more lines than it.
    const auto lines = std::max<std::size_t>(count_lines(all_is_well), 1);
    auto room = terminal.width;
    while (room > 0 && count_lines(ending_with(pointer_to_explain(shown, room))) > lines) {
        room = std::min(room, pointer_to_explain(shown, room).size()) - 1;
    }
    const auto pointer = pointer_to_explain(shown, room);
    return pointer.empty() ? all_is_well : ending_with(pointer);
}

std::string heading_of(const MachineCheck& check, const Terminal& terminal) {
    const auto& platform = check.platform;
    return terminal.paragraph(fmt::format("{}{}{}", platform.host_name ? "Host " + *platform.host_name + ": " : "",
                                          platform.name,
                                          check.source == results::Source::simulated ? " (simulated)" : ""));
}

}  // namespace

std::vector<Row> gpu_rows(const MachineCheck& check) {
    std::vector<Row> rows{
        {"GPU", "Address", "Card", "Slot", "Wired to", "Link", "GB/s up", "down", "Latency", "20 GiB", ""}};
    std::ranges::transform(check.gpus, std::back_inserter(rows), gpu_row);
    return rows;
}

std::string check_text(const MachineCheck& check, const Terminal& terminal, bool details) {
    const auto is_always_shown = [](const std::string& code) {
        return code == "gpus_left_out" || code == "errors_unknown" || code == "no_ceiling";
    };
    auto text = heading_of(check, terminal) + (check.gpus.empty() ? "" : gpu_table(check, terminal)) + "\n";
    for (const auto verdict : {Verdict::fault, Verdict::inconclusive, Verdict::warning}) {
        text += findings_at(verdict, check, terminal, details);
    }
    text += notes_text(check, terminal, is_always_shown);

    // Room is kept for the UUIDs of faulty cards, which a repair ticket needs.
    const auto faulty_uuids = uuids_text(check, terminal, Verdict::fault);
    const auto room = [&] {
        return details ? std::numeric_limits<std::size_t>::max()
                       : screen_lines - std::min(screen_lines, count_lines(text + faulty_uuids));
    };
    const auto add_if_room = [&](const std::string& more) { text += count_lines(more) <= room() ? more : ""; };
    const auto least_together = count_lines(together_text(check, terminal, 0, false));
    text += soak_text(check, terminal, room() - std::min(room(), least_together));
    text += together_text(check, terminal, room(), details);
    add_if_room(notes_text(check, terminal, [&](const auto& code) {
        return details ? !is_always_shown(code) && !is_note_on_several_gpus(code) : code == "better_slot";
    }));
    add_if_room(footnote_text(check, terminal));
    const auto all_uuids = uuids_text(check, terminal, Verdict::ok);
    text += count_lines(all_uuids) - count_lines(faulty_uuids) <= room() ? all_uuids : faulty_uuids;
    return text;
}

std::string verdict_line(const MachineCheck& check, const Terminal& terminal) {
    return terminal.styled(in_capitals(name_of(check.verdict)) + ": ", tone_of(check.verdict)) +
           terminal.styled(check.summary, Tone::bold) + "\n";
}

}  // namespace slotbench::report
