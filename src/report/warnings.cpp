#include "slotbench/report/warnings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "slotbench/analysis/faults.hpp"
#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/text_table.hpp"

namespace slotbench::report {
namespace {

using results::Warning;

/// Keeps the first warning of each key, and names with it every subject that gave one like it.
class WarningMerger {
public:
    void add(const Warning& warning, const std::string& key, const std::string& subject) {
        const auto [place, is_new] = places_.try_emplace({warning.severity, key}, merged_.size());
        auto& subjects = (is_new ? merged_.emplace_back(warning, Row()) : merged_[place->second]).second;
        if (!subject.empty()) {
            add_once(subjects, subject);
        }
    }

    /// What all of `everyone` subjects gave needs no names.
    [[nodiscard]] Warnings list(std::size_t everyone = 0) const {
        constexpr std::size_t most_named = 6;
        Warnings warnings;
        for (const auto& [warning, subjects] : merged_) {
            auto& message = warnings.emplace_back(warning).message;
            const auto named = std::span(subjects).first(std::min(subjects.size(), most_named));
            const auto rest =
                subjects.size() > most_named ? " and " + counted(subjects.size() - most_named, "other") : "";
            message = subjects.empty() || subjects.size() == everyone
                          ? message
                          : fmt::format("{}{}: {}", fmt::join(named, ", "), rest, message);
        }
        std::ranges::stable_sort(warnings, std::greater(), &Warning::severity);
        return warnings;
    }

private:
    std::map<std::pair<results::Severity, std::string>, std::size_t> places_;
    std::vector<std::pair<Warning, Row>> merged_;
};

/// A link that is both narrow and slow has two codes, whose messages begin alike. It is told once, with both remedies.
Warnings with_twins_joined(const Warnings& warnings) {
    Warnings joined;
    for (const auto& warning : warnings) {
        const auto& text = warning.message;
        const auto opening = text.substr(0, text.find(". "));
        if (joined.empty() || joined.back().severity != warning.severity ||
            !joined.back().message.starts_with(opening + ". ")) {
            joined.push_back(warning);
            continue;
        }
        auto& told = joined.back().message;
        const auto alike = static_cast<std::size_t>(std::ranges::mismatch(text, told).in1 - text.begin());
        told += alike == text.size() ? "" : text.substr(text.rfind(". ", alike - 1) + 1);
    }
    return joined;
}

/// A busy machine makes every benchmark say the same with other figures, so theirs are merged by code.
void add_warnings(const results::Result& result, const BenchmarkFilter& wanted, WarningMerger& merger) {
    std::map<std::string, int> seen;
    for (const auto& warning : with_twins_joined(result.warnings)) {
        merger.add(warning, fmt::format("{} {}", warning.code, ++seen[warning.code]), "");
    }
    for (const auto& entry : result.benchmarks) {
        const auto name = analysis::key_text({entry.name, entry.path, entry.direction});
        for (const auto& warning : entry.warnings) {
            if (!wanted || wanted(entry.name) || warning.severity == results::Severity::fault) {
                merger.add(warning, warning.code.empty() ? warning.message : warning.code, name);
            }
        }
        if (entry.status == results::Status::failed) {
            const auto* const full_stop = entry.reason.ends_with('.') ? "" : ".";
            merger.add({"benchmark_failed", "failed: " + entry.reason + full_stop}, entry.reason, name);
        }
    }
}

/// A run from before a repair. Its faults shrink to one line, which still explains its figures, and it gives no advice.
void add_past_warnings(const analysis::Run& run, const BenchmarkFilter& wanted, WarningMerger& merger) {
    if (auto fault = analysis::fault_in(run)) {
        fault->severity = results::Severity::warning;
        fault->message = "A newer run no longer finds this fault: " + what_was_seen(*fault);
        merger.add(*fault, fault->message, "");
    }
    WarningMerger of_run;
    add_warnings(run.result, wanted, of_run);
    for (auto warning : of_run.list()) {
        if (warning.severity != results::Severity::fault) {
            warning.message = what_was_seen(warning);
            merger.add(warning, "past " + warning.code, "");
        }
    }
}

}  // namespace

std::string what_was_seen(const results::Warning& warning) {
    return std::string(analysis::first_sentence(warning.message)) + ".";
}

Warnings warnings_of(const results::Result& result) {
    WarningMerger merger;
    add_warnings(result, {}, merger);
    return merger.list();
}

Warnings warnings_of(const analysis::Group& group, const BenchmarkFilter& wanted) {
    WarningMerger merger;
    const auto add = [&](const Warnings& warnings, const std::string& subject) {
        std::ranges::for_each(warnings, [&](const Warning& each) { merger.add(each, each.message, subject); });
    };
    for (const auto& comparison : group.comparisons) {
        add(comparison.warnings, group.comparisons.size() > 1 ? comparison.other_label : "");
    }
    for (const auto& pool : group.pools) {
        WarningMerger of_runs;
        for (const auto* run : pool.runs) {
            if (pool.cleared.contains(run)) {
                add_past_warnings(*run, wanted, of_runs);
            } else {
                add_warnings(run->result, wanted, of_runs);
            }
        }
        add(of_runs.list(), group.pools.size() > 1 ? pool.label : "");
    }
    add(group.warnings, "");
    return merger.list(group.pools.size());
}

Warnings warnings_of(std::span<const analysis::Group> groups, const BenchmarkFilter& wanted) {
    std::vector<std::pair<std::string, Warnings>> by_group;
    for (const auto& group : groups) {
        by_group.emplace_back(group.title, warnings_of(group, wanted));
    }
    return merged_warnings(by_group);
}

Warnings merged_warnings(const std::vector<std::pair<std::string, Warnings>>& by_subject) {
    WarningMerger merger;
    for (const auto& [subject, warnings] : by_subject) {
        for (const auto& warning : with_twins_joined(warnings)) {
            merger.add(warning, warning.message, subject);
        }
    }
    return merger.list(by_subject.size());
}

Warnings with_one_remedy(Warnings warnings) {
    bool follows_fault = false;
    for (auto& warning : warnings) {
        const auto& code = warning.code;
        if (code == "link_narrow" || code == "link_slow" || code == "pcie_errors" || code == "past_pcie_errors") {
            warning.message = follows_fault ? what_was_seen(warning) : warning.message;
            follows_fault = follows_fault || warning.severity == results::Severity::fault;
        }
    }
    return warnings;
}

std::string severity_word(results::Severity severity) {
    using enum results::Severity;
    return severity == fault ? "FAULT" : severity == unreliable ? "Unreliable" : severity == note ? "Note" : "Warning";
}

std::string warnings_at_a_glance(const Terminal& terminal, Warnings warnings) {
    constexpr std::ptrdiff_t most_lines = 10;
    std::erase_if(warnings, [](const Warning& each) { return each.severity == results::Severity::note; });
    std::string text;
    for (auto next = warnings.begin(); next != warnings.end(); ++next) {
        const auto longer = text + terminal.warnings({*next});
        if (!text.empty() && std::ranges::count(longer, '\n') > most_lines) {
            const auto left = static_cast<std::size_t>(warnings.end() - next);
            const auto faults = std::ranges::count(next, warnings.end(), results::Severity::fault, &Warning::severity);
            return text +
                   terminal.paragraph(fmt::format("And {}{}; --details shows them.", counted(left, "more warning"),
                                                  faults > 0 ? fmt::format(", of which {} are faults", faults) : ""),
                                      "", tone_of(next->severity));
        }
        text = longer;
    }
    return text;
}

}  // namespace slotbench::report
