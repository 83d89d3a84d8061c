// The environment variables by which users, schedulers and container runtimes share out a machine's GPUs.
#include <algorithm>

#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/suite/cards.hpp"

namespace slotbench::suite {
namespace {

using Cards = std::vector<Card>;

template <class Predicate>
Cards cards_where(const Cards& cards, Predicate fits) {
    Cards found;
    std::ranges::copy_if(cards, std::back_inserter(found), fits);
    return found;
}

bool is_offered(const Card& card) {
    return card.access == Access::offered;
}

/// As CUDA reads such a list: indices or the beginnings of UUIDs, up to the first entry that names no card.
Cards cards_listed(const Cards& numbered, std::string_view list) {
    Cards found;
    for (const auto piece : split(list, ',')) {
        const auto index = parse_integer<std::size_t>(trim(piece));
        const auto match = index
                               ? numbered.begin() + static_cast<std::ptrdiff_t>(std::min(*index, numbered.size()))
                               : std::ranges::find_if(numbered, [&](const Card& card) { return card.has_uuid(piece); });
        if (match == numbered.end()) {
            break;
        }
        found.push_back(*match);
    }
    return found;
}

/// A driver's variable counts only the cards that the process can reach. Inside a device cgroup Slurm therefore sets
/// it to 0,1 whichever two cards the job has, so a list that is exactly the count of offered cards means those.
/// Otherwise a card that no driver offers keeps its number, and a job that was given a dead card hears of it.
Cards cards_visible(const Cards& of_maker, const std::string& list, const Environment& environment) {
    const bool not_renumbered =
        environment("SLURM_STEP_GPUS").value_or(environment("SLURM_JOB_GPUS").value_or("")) == list;
    auto offered = cards_where(of_maker, is_offered);
    // CUDA has followed the list itself, in an order of its own, and it also knows the names of MIG instances.
    const bool by_cuda = std::ranges::all_of(offered, [](const Card& card) { return card.api == gpu::Api::cuda; });
    if (!not_renumbered && !offered.empty() && (by_cuda || cards_listed(offered, list).size() == offered.size()) &&
        split(list, ',').size() == offered.size()) {
        return offered;
    }
    return cards_listed(cards_where(of_maker, [](const Card& card) { return card.access != Access::withheld; }), list);
}

/// Slurm sets several of these to one value, so only the first that is set counts.
std::vector<const char*> variables_of(const Card& card, bool machine_has_nvidia) {
    if (card.is_made_by("10de")) {
        return {"CUDA_VISIBLE_DEVICES"};
    }
    if (card.is_made_by("1002")) {
        std::vector names{"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "CUDA_VISIBLE_DEVICES"};
        names.resize(machine_has_nvidia ? 3 : 4);
        return names;
    }
    return card.is_made_by("8086") ? std::vector{"ZE_AFFINITY_MASK"} : std::vector<const char*>{};
}

bool holds_card(const Cards& cards, const Card& card) {
    return std::ranges::count(cards, card.gpu_index, &Card::gpu_index) > 0;
}

/// The variable that keeps this card from the process, if one does.
std::optional<std::string> kept_out_by(const Card& card, const Cards& all, const Environment& environment) {
    const auto of_maker =
        cards_where(all, [&](const Card& each) { return each.is_made_by(card.id.value_or("").substr(0, 4)); });
    const bool has_nvidia = std::ranges::any_of(all, [](const Card& each) { return each.is_made_by("10de"); });
    for (const std::string name : variables_of(card, has_nvidia)) {
        if (const auto list = environment(name.c_str())) {
            auto visible = cards_visible(of_maker, *list, environment);
            // HIP counts within what ROCr has left it.
            if (const auto hip = environment("HIP_VISIBLE_DEVICES");
                name == "ROCR_VISIBLE_DEVICES" && hip && hip != list) {
                visible = cards_listed(visible, *hip);
            }
            return holds_card(visible, card) ? std::nullopt : std::optional(name);
        }
    }
    for (const auto* name : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS"}) {
        if (const auto list = environment(name)) {  // these count all the machine's cards
            return holds_card(cards_listed(all, *list), card) ? std::nullopt : std::optional(name);
        }
    }
    // A container runtime has already hidden the rest from the driver.
    const bool runtime_chose =
        card.is_made_by("10de") && environment("NVIDIA_VISIBLE_DEVICES").value_or("all") != "all";
    if (!is_offered(card) && (runtime_chose || card.access == Access::withheld) &&
        std::ranges::any_of(of_maker, is_offered)) {
        return runtime_chose ? "NVIDIA_VISIBLE_DEVICES" : "The system";
    }
    return std::nullopt;
}

}  // namespace

std::string Confinement::sentence() const {
    return variable.empty() ? "" : analysis::confinement_sentence(variable, cards.size(), cards.size() + left_out);
}

Confinement confine(const Machine& machine, const Environment& environment) {
    Confinement confinement;
    for (const auto& card : machine.cards) {
        if (const auto variable = kept_out_by(card, machine.cards, environment)) {
            confinement.variable = *variable;
            ++confinement.left_out;
        } else {
            confinement.cards.push_back(card);
        }
    }
    return confinement;
}

Confinement confine(const Machine& machine) {
    // An empty value means no GPU at all, so it must be told from an unset one.
    return confine(machine, [](const char* name) {
        return host::is_in_environment(name) ? std::optional(host::environment_variable(name).value_or(""))
                                             : std::nullopt;
    });
}

}  // namespace slotbench::suite
