#include "wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/results/benchmark_table.hpp"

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

std::string study_heading(const analysis::Study& study) {
    if (study.size() > 1 && analysis::is_one_machine(study)) {
        const auto& result = study.front().pools.front().result();
        return marked(analysis::platform_name(result) + ", with " + counted(study.size(), "GPU model"), result);
    }
    return study.size() == 1 ? group_heading(study.front()) : counted(study.size(), "system") + " compared";
}

std::string comparison_heading(const analysis::Comparison& comparison) {
    const auto side = [](const std::string& label, const analysis::Pool& pool) {
        return pool.runs.size() > 1 ? fmt::format("{} ({} runs)", label, pool.runs.size()) : label;
    };
    return side(comparison.other_label, *comparison.other) + " against " +
           side(comparison.baseline_label, *comparison.baseline);
}

std::string benchmark_title(const std::string& name) {
    const auto title = results::spec_of(name).title;
    return title.empty() ? name : std::string(title);
}

std::string benchmark_label(const analysis::BenchmarkKey& key) {
    return analysis::key_text(key) + (results::spec_of(key.name).counts_cache_hits ? " (cache hits)" : "");
}

std::vector<const analysis::Figure*> figures_shown(const analysis::Pool& pool) {
    std::vector<const analysis::Figure*> shown;
    for (const auto* figures : {&pool.figures, &pool.unreliable}) {
        std::ranges::transform(*figures, std::back_inserter(shown), [](const auto& figure) { return &figure; });
    }
    return shown;
}

std::string doubt_mark(const analysis::Figure& figure) {
    return figure.doubt == nullptr ? "" : " (unreliable)";
}

std::string which_is_better(const analysis::Figure& figure) {
    return figure.lower_is_better() ? "lower is better" : "higher is better";
}

std::string figure_text(const analysis::Figure& figure) {
    auto point = figure.point;
    point.ci95.reset();
    return format_point(point, figure.unit());
}

std::string sourced_text(const analysis::Figure& figure) {
    return figure_text(figure) + (figure.point.derived.empty() ? "" : " (derived)");
}

std::string bare_change(const analysis::Difference& difference) {
    return (difference.approximate() ? "about " : "") +
           format_signed(rounded_within(difference.delta, difference.half_width));
}

std::string amount_changed(const analysis::Difference& difference) {
    return bare_change(difference) + " " + difference.baseline->unit();
}

std::string delta_text(const analysis::Difference& difference) {
    const auto margin = difference.half_width ? " ± " + format_margin(*difference.half_width) : "";
    return bare_change(difference) + margin + " " + difference.baseline->unit();
}

std::string ratio_text(const analysis::Difference& difference) {
    const double ratio = difference.ratio();
    if (difference.approximate()) {
        return "about " + format_margin(ratio) + "x";
    }
    return (ratio >= 0.1 && ratio < 100 ? fmt::format("{:.2f}", ratio) : format_margin(ratio)) + "x";
}

std::string verdict_text(analysis::Outcome outcome, bool worse) {
    if (outcome == analysis::Outcome::real) {
        return worse ? "real, worse" : "real, better";
    }
    return outcome == analysis::Outcome::within_noise ? "within noise" : std::string(outcome_name(outcome));
}

std::string verdict_text(const analysis::Difference& difference) {
    return verdict_text(difference.outcome(), difference.worse_by() > 0);
}

bool change_stands(const analysis::Difference& difference) {
    return difference.significant || !difference.half_width;
}

std::string change_or_verdict(const analysis::Difference& difference) {
    return change_stands(difference) ? amount_changed(difference) : verdict_text(difference);
}

std::string citation_text(const results::Citation& citation) {
    return fmt::format("Published figures: {}, {}{}", citation.author, citation.title,
                       citation.url ? ", " + *citation.url : "");
}

}  // namespace slotbench::report
