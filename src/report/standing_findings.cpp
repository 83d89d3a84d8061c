#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/published.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

enum class Rung { best_slot, chipset_slot, added };

struct Standing {
    std::string rank;  ///< "lower than on 2 of the 5 published boards"
    std::string evidence;
};

bool is_behind_chipset(const analysis::Pool& pool) {
    return pool.result().slot && pool.result().slot->attachment == results::Attachment::chipset;
}

Standing standing_among_boards(double latency_ns, Rung rung) {
    std::vector<std::pair<double, std::string>> boards;
    std::string source;
    for (const auto& group : analysis::published_study()) {
        const auto* latency = group.comparisons.empty() ? nullptr : group.comparisons[0].find(analysis::main_benchmark);
        if (latency == nullptr) {
            continue;
        }
        const auto& figure = rung == Rung::best_slot ? *latency->baseline : *latency->other;
        const auto text = rung == Rung::added ? delta_text(*latency) : sourced_text(figure);
        boards.emplace_back(rung == Rung::added ? latency->delta : figure.value,
                            group.title.substr(0, group.title.find(" (")) + " " + text);
        const auto& result = group.pools.front().result();
        source =
            fmt::format("{}, with an {}", result.citation ? result.citation->author : "", analysis::gpu_model(result));
    }
    std::ranges::sort(boards);
    std::string list;
    std::size_t higher = 0;
    for (const auto& [value, text] : boards) {
        list += (list.empty() ? "" : ", ") + text;
        higher += value > latency_ns ? 1 : 0;
    }
    const auto rank = higher == 0               ? std::string("higher than on all")
                      : higher == boards.size() ? std::string("lower than on all")
                                                : fmt::format("lower than on {} of the", higher);
    return {
        fmt::format("{} {} published boards", rank, boards.size()),
        fmt::format("Published by {}: {}. The GPU and the tool count too, so this is a rough guide.", source, list)};
}

}  // namespace

std::optional<Finding> standing_of(const analysis::Pool& pool) {
    const auto* latency = pool.find(analysis::main_benchmark);
    if (latency == nullptr || latency->published || latency->unit() != "ns") {
        return std::nullopt;
    }
    const bool chipset = is_behind_chipset(pool);
    const auto standing = standing_among_boards(latency->value, chipset ? Rung::chipset_slot : Rung::best_slot);
    return Finding{"standing",
                   fmt::format("A GPU load from host memory takes {}, which is {} in their {} slots.",
                               figure_text(*latency), standing.rank, chipset ? "chipset" : "best"),
                   standing.evidence};
}

std::optional<Finding> standing_of(const analysis::Comparison& comparison) {
    const auto* latency = comparison.find(analysis::main_benchmark);
    if (latency == nullptr || latency->other->published || latency->other->unit() != "ns" || latency->delta <= 0 ||
        !analysis::shows_whole_chipset(comparison)) {
        return std::nullopt;
    }
    const auto standing = standing_among_boards(latency->delta, Rung::added);
    return Finding{
        "standing",
        fmt::format("The latency that the chipset adds in “{}” is {}.", comparison.other_label, standing.rank),
        standing.evidence};
}

}  // namespace slotbench::report
