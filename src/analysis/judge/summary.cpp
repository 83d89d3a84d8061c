// A check in one line, fit for a drain reason.
#include <fmt/ranges.h>

#include <algorithm>

#include "rules.hpp"

namespace slotbench::analysis {
namespace {

using results::CheckedGpu;
using results::Verdict;

/// What a warning says of its GPU: the rest of a sentence, and a word or two for a list.
struct Phrase {
    std::string in_full;
    std::string in_brief;
};

Phrase phrase_for(const results::Warning& warning, const CheckedGpu& gpu) {
    const auto link = gpu.result ? degraded_link(*gpu.result) : std::nullopt;
    if (link && (warning.code == "link_narrow" || warning.code == "link_slow")) {
        const auto load = results::format_link(link->load);
        const auto best = results::format_link(link->best);
        const auto* doubt = warning.severity == results::Severity::fault ? "" : ", perhaps by design";
        if (link->address == links_of(*gpu.result).back().address) {
            return {fmt::format("runs at {} in a {} slot{}", load, best, doubt), load};
        }
        return {fmt::format("is behind a link ({}) at {} of {}{}", link->address, load, best, doubt), "uplink " + load};
    }
    static const std::vector<std::pair<std::string_view, Phrase>> phrases{
        {"data_errors", {"damages data", "bad data"}},
        {"gpu_unopened", {"is on PCI but cannot be opened", "dead"}},
        {"peer_data_errors", {"gets wrong data from direct copies", "bad peer data"}},
        {"peer_hang", {"hangs on direct copies from other GPUs", "peer hang"}},
        {"lost_under_full_load", {"stopped answering while several GPUs worked", "lost"}},
        {"gpu_lost", {"stopped answering under load", "lost"}},
        {"pcie_errors", {"has PCIe errors under load", "errors"}},
        {"past_pcie_errors", {"has had PCIe errors since boot", "errors"}},
        {"benchmark_failed", {"failed a benchmark", "failed"}},
        {"link_downtrained", {"lost link speed or lanes under load", "link drops"}},
        {"link_unsteady", {"did not hold its link's speed", "link drops"}},
        {"latency_high", {"has a higher latency than the cards like it", "high latency"}},
        {"no_resizable_bar", {"has Resizable BAR off", "small BAR"}},
        {"vram_in_use", {"has most of its memory in use by other programs", "VRAM in use"}},
        {"far_numa_node", {"was measured from a far NUMA node", "far node"}},
        {"rate_low", {"is slower than its link allows", "slow"}},
        {"slower_than_like_cards", {"is slower than the cards like it", "slow"}},
        {"link_below_card", {"runs below the card's best link", "slow link"}},
        {"expectation_missed", {"is below what was expected", "below expectation"}},
        {"gpu_busy", {"is busy, so it could not be judged", "busy"}},
        {"not_judged", {"could not be judged", "not judged"}}};
    const auto known = std::ranges::find(phrases, warning.code, &decltype(phrases)::value_type::first);
    if (known != phrases.end()) {
        return known->second;
    }
    return warning.severity == results::Severity::unreliable
               ? Phrase{"gave figures that cannot be trusted", "not judged"}
               : Phrase{fmt::format("needs a look: see `slotbench explain {}`", warning.code), warning.code};
}

/// The first warning that earns the verdict. Being busy explains all else that is unsure.
const results::Warning& chief_warning(const WarningList& warnings, Verdict verdict) {
    return *std::ranges::max_element(warnings, {}, [&](const results::Warning& warning) {
        return std::pair(verdict_of({&warning, 1}) == verdict, warning.code == "gpu_busy");
    });
}

std::string list_of_gpus(const std::vector<const CheckedGpu*>& gpus, bool with_addresses) {
    std::vector<std::string> parts;
    for (const auto* gpu : gpus) {
        const auto name = with_addresses || !gpu->index ? name_of_gpu(*gpu) : fmt::format("GPU {}", *gpu->index);
        parts.push_back(name + " " + phrase_for(chief_warning(gpu->warnings, gpu->verdict), *gpu).in_brief);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// As much as fits a line of 100 columns after the verdict's word.
std::string summary_of_several(std::vector<const CheckedGpu*> gpus, Verdict verdict) {
    const auto room = 98 - results::name_of(verdict).size();
    const auto in_full = [](const CheckedGpu* gpu) {
        return phrase_for(chief_warning(gpu->warnings, gpu->verdict), *gpu).in_full;
    };
    if (auto text = name_of_gpus(gpus) + " " + in_full(gpus.front());
        text.size() <= room && std::ranges::count(gpus, in_full(gpus.front()), in_full) == std::ssize(gpus)) {
        return text;
    }
    if (auto text = list_of_gpus(gpus, true); text.size() <= room) {
        return text;
    }
    for (const auto all = gpus.size();; gpus.pop_back()) {
        auto text =
            list_of_gpus(gpus, false) + (gpus.size() < all ? fmt::format(" and {} more", all - gpus.size()) : "");
        if (text.size() <= room || gpus.size() == 1) {
            return text;
        }
    }
}

}  // namespace

std::string summary_of(const results::MachineCheck& check) {
    if (check.verdict == Verdict::ok) {
        return check.gpus.size() == 1 ? fmt::format("Nothing is wrong with {}", name_of_gpu(check.gpus.front()))
                                      : fmt::format("Nothing is wrong with the {} GPUs", check.gpus.size());
    }
    if (verdict_of(check.warnings) == check.verdict) {
        return std::string(first_sentence(chief_warning(check.warnings, check.verdict).message));
    }
    std::vector<const CheckedGpu*> worst;
    for (const auto& gpu : check.gpus) {
        if (gpu.verdict == check.verdict) {
            worst.push_back(&gpu);
        }
    }
    if (worst.size() > 1) {
        return summary_of_several(worst, check.verdict);
    }
    const auto& gpu = *worst.at(0);
    return name_of_gpu(gpu) + " " + phrase_for(chief_warning(gpu.warnings, gpu.verdict), gpu).in_full;
}

}  // namespace slotbench::analysis
