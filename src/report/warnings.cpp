#include "slotbench/report/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

    [[nodiscard]] Warnings list() const {
        constexpr std::size_t most_named = 12;
        Warnings warnings;
        for (const auto& [warning, subjects] : merged_) {
            auto& message = warnings.emplace_back(warning).message;
            const auto named = std::span(subjects).first(std::min(subjects.size(), most_named));
            const auto rest =
                subjects.size() > most_named ? " and " + counted(subjects.size() - most_named, "other") : "";
            message = subjects.empty() ? message : fmt::format("{}{}: {}", fmt::join(named, ", "), rest, message);
        }
        std::ranges::stable_sort(warnings, std::greater(), &Warning::severity);
        return warnings;
    }

private:
    std::map<std::pair<results::Severity, std::string>, std::size_t> places_;
    std::vector<std::pair<Warning, Row>> merged_;
};

/// A busy machine makes every benchmark say the same with other figures, so theirs are merged by code.
void add_warnings(const results::Result& result, WarningMerger& merger) {
    std::map<std::string, int> seen;
    for (const auto& warning : result.warnings) {
        merger.add(warning, fmt::format("{} {}", warning.code, ++seen[warning.code]), "");
    }
    for (const auto& entry : result.benchmarks) {
        const auto name = analysis::key_text({entry.name, entry.path, entry.direction});
        for (const auto& warning : entry.warnings) {
            merger.add(warning, warning.code.empty() ? warning.message : warning.code, name);
        }
        if (entry.status == results::Status::failed) {
            merger.add({"benchmark_failed", "failed: " + entry.reason + "."}, entry.reason, name);
        }
    }
}

}  // namespace

Warnings warnings_of(const results::Result& result) {
    WarningMerger merger;
    add_warnings(result, merger);
    return merger.list();
}

Warnings warnings_of(const analysis::Group& group) {
    WarningMerger merger;
    const auto add = [&](const Warnings& warnings, const std::string& subject) {
        std::ranges::for_each(warnings, [&](const Warning& each) { merger.add(each, each.message, subject); });
    };
    for (const auto& comparison : group.comparisons) {
        add(comparison.warnings, group.comparisons.size() > 1 ? comparison.other_label : "");
    }
    for (const auto& pool : group.pools) {
        WarningMerger of_runs;
        std::ranges::for_each(pool.runs, [&](const auto* run) { add_warnings(run->result, of_runs); });
        add(of_runs.list(), group.pools.size() > 1 ? pool.label : "");
    }
    add(group.warnings, "");
    return merger.list();
}

std::string severity_word(results::Severity severity) {
    using enum results::Severity;
    return severity == fault ? "FAULT" : severity == unreliable ? "Unreliable" : severity == note ? "Note" : "Warning";
}

std::string warnings_text(const Warnings& warnings, const std::string& indent) {
    std::string text;
    for (const auto& warning : warnings) {
        text += wrapped(warning.message, indent + severity_word(warning.severity) + ": ");
    }
    return text;
}

}  // namespace slotbench::report
