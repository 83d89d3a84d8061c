#include "slotbench/report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {

std::string source_mark(const results::Result& result) {
    std::string mark;
    if (result.source != results::Source::measured) {
        mark = result.source == results::Source::unknown ? "of unknown source" : results::name_of(result.source);
    }
    if (result.device && !result.device->crosses_pcie) {
        mark += mark.empty() ? "no PCIe link" : ", no PCIe link";
    }
    return mark;
}

std::string marked(const std::string& text, const results::Result& result) {
    const auto mark = source_mark(result);
    return mark.empty() ? text : text + " (" + mark + ")";
}

std::string group_heading(const analysis::Group& group) {
    const auto& first = group.pools.front().result();
    const auto& last = group.pools.back().result();
    auto text = group.title;
    if (const auto gpu = analysis::gpu_model(first);
        !gpu.empty() && gpu == analysis::gpu_model(last) && text.find(", " + gpu) == std::string::npos) {
        text += ", " + gpu;
    }
    if (source_mark(first) == source_mark(last)) {
        return marked(text, first);
    }
    const auto mark_of = [](const results::Result& result) {
        return source_mark(result).empty() ? "measured" : source_mark(result);
    };
    return fmt::format("{} ({} against {})", text, mark_of(last), mark_of(first));
}

std::string comparison_heading(const analysis::Comparison& comparison) {
    const auto side = [](const std::string& label, const analysis::Pool& pool) {
        return pool.runs.size() > 1 ? fmt::format("{} ({} runs)", label, pool.runs.size()) : label;
    };
    return side(comparison.other_label, *comparison.other) + " against " +
           side(comparison.baseline_label, *comparison.baseline);
}

bool is_cache_hit_rate(std::string_view benchmark) {
    return benchmark == "gpu-host-bandwidth" || benchmark == "gpu-vram-bandwidth";
}

std::string benchmark_label(const analysis::BenchmarkKey& key) {
    return analysis::key_text(key) + (is_cache_hit_rate(key.name) ? " (cache hits)" : "");
}

std::string figure_text(const analysis::Figure& figure) {
    auto point = figure.point;
    point.ci95.reset();
    return format_point(point, figure.unit());
}

std::string sourced_text(const analysis::Figure& figure) {
    return figure_text(figure) + (figure.point.derived.empty() ? "" : " (derived)");
}

std::vector<std::string> caveats_of(const analysis::Group& group) {
    constexpr std::size_t most_comparisons = 8;
    std::vector<std::string> messages;
    for (const auto& comparison :
         std::span(group.comparisons).first(std::min(group.comparisons.size(), most_comparisons))) {
        for (const auto& warning : comparison.warnings) {
            if (warning.code != "not_compared" && std::ranges::count(messages, warning.message) == 0) {
                messages.push_back(warning.message);
            }
        }
    }
    return messages;
}

std::string attachment_text(const results::Slot& slot) {
    return std::string(name_of(slot.attachment)) + (slot.attachment_basis == results::Basis::user ? " (the user's word)"
                                                    : slot.attachment_basis == results::Basis::inferred ? " (inferred)"
                                                                                                        : "");
}

std::string delta_text(const analysis::Difference& difference) {
    const auto margin = difference.half_width ? " ± " + format_margin(*difference.half_width) : "";
    return fmt::format("{}{}{} {}", difference.approximate() ? "about " : "",
                       format_signed(rounded_within(difference.delta, difference.half_width)), margin,
                       difference.baseline->unit());
}

std::string ratio_text(const analysis::Difference& difference) {
    const double ratio = difference.ratio();
    if (difference.approximate()) {
        return "about " + format_margin(ratio) + "x";
    }
    return (ratio >= 0.1 && ratio < 100 ? fmt::format("{:.2f}", ratio) : format_margin(ratio)) + "x";
}

std::string verdict_text(const analysis::Difference& difference) {
    if (difference.announced) {
        return difference.worse_by() > 0 ? "real, worse" : "real, better";
    }
    if (!difference.significant()) {
        return "published";
    }
    return difference.significant() == true ? "borderline" : "within noise";
}

std::string citation_text(const results::Citation& citation) {
    return fmt::format("Published figures: {}, {}{}", citation.author, citation.title,
                       citation.url ? ", " + *citation.url : "");
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string next_step(const results::Result& result) {
    if (!result.device) {
        return "To compare loopback with another host, start `slotbench net serve` there and name it to "
               "`slotbench net run`.";
    }
    if (!result.device->crosses_pcie) {
        return "This result crossed no PCIe link. To compare slots, run slotbench on a graphics card, move the card to "
               "another slot, and run it again; `slotbench devices` lists the cards.";
    }
    const auto attachment = result.slot ? result.slot->attachment : results::Attachment::unknown;
    if (attachment == results::Attachment::virtual_machine) {
        return "A virtual machine hides the real slot. Run slotbench again after a change of host, driver or settings, "
               "or with the card in another slot, and give both files to `slotbench compare`.";
    }
    const char* hint = attachment == results::Attachment::chipset ? " (the one nearest the CPU is the best baseline)"
                       : attachment == results::Attachment::cpu   ? " (the lowest long one is often the chipset's)"
                                                                  : "";
    return fmt::format(
        "Power off, move the card to another slot{}, and run slotbench again. It will end by comparing "
        "the two; `slotbench compare` and `slotbench report` do so later.",
        hint);
}

}  // namespace slotbench::report
