#include "slotbench/analysis/study.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/faults.hpp"

namespace slotbench::analysis {
namespace {

void warn_of_disagreement(Group& group) {
    for (const auto& pool : group.pools) {
        if (auto warning = disagreement_in(pool)) {
            group.warnings.push_back(std::move(*warning));
        }
    }
}

auto group_key(const results::Result& result) {
    return std::tuple(machine_of(result), gpu_of(result), result.source);
}

/// Where groups of one title differ in `detail`, each title gets its own.
template <class Detail>
void add_to_shared_titles(Study& study, Detail detail) {
    std::map<std::string, std::set<std::string>> details_by_title;
    for (const auto& group : study) {
        if (auto own = detail(group.pools.front().result()); !own.empty()) {
            details_by_title[group.title].insert(std::move(own));
        }
    }
    for (auto& group : study) {
        if (details_by_title[group.title].size() > 1) {
            group.title += detail(group.pools.front().result());
        }
    }
}

void make_titles_distinct(Study& study) {
    add_to_shared_titles(study, [](const results::Result& result) {
        const auto machine = result.platform.machine.value_or("");
        return machine.empty() ? "" : " [" + machine + "]";
    });
    add_to_shared_titles(study,
                         [](const results::Result& result) { return result.device ? ", " + gpu_model(result) : ""; });
    add_to_shared_titles(study, [](const results::Result& result) {
        return result.device && result.device->id ? " [" + *result.device->id + "]" : "";
    });
}

results::Warning two_ids_warning() {
    return {
        "machine_differs",
        "Another slot was measured with this board, CPU and GPU, but under another machine id, as after a boot from a "
        "live USB stick. If it is one machine, give both runs the same --machine NAME, or name the two files."};
}

bool may_be_one_machine(const results::Result& a, const results::Result& b) {
    return crosses_pcie(a) && hardware_of(a) == hardware_of(b) && machine_of(a) != machine_of(b) && !is_same_slot(a, b);
}

/// More than two like machines are a fleet.
void warn_of_two_ids(Study& study) {
    std::map<Hardware, std::vector<Group*>> alike;
    for (auto& group : study) {
        alike[hardware_of(group.pools.front().result())].push_back(&group);
    }
    for (const auto& [key, groups] : alike) {
        if (groups.size() == 2 && groups[0]->comparisons.empty() && groups[1]->comparisons.empty() &&
            may_be_one_machine(groups[0]->pools.front().result(), groups[1]->pools.front().result())) {
            groups[1]->warnings.push_back(two_ids_warning());
        }
    }
}

std::optional<std::chrono::sys_seconds> newest_time_in(const Group* group) {
    std::optional<std::chrono::sys_seconds> newest;
    for (const auto& pool : group->pools) {
        newest = std::max(newest, time_of(pool.runs.back()->result));
    }
    return newest;
}

/// Two cards in two slots of one machine look like a comparison, but are none.
void suggest_swapping_cards(Study& study) {
    std::map<Machine, std::set<GpuModel>> models_by_machine;
    for (const auto& group : study) {
        if (const auto& result = group.pools.front().result(); crosses_pcie(result) && !result.benchmarks.empty()) {
            models_by_machine[machine_of(result)].insert(gpu_of(result));
        }
    }
    for (auto& group : study) {
        const auto& result = group.pools.front().result();
        if (group.comparisons.empty() && crosses_pcie(result) && models_by_machine[machine_of(result)].size() > 1) {
            group.warnings.push_back({"gpu_differs",
                                      "This machine's other results are from other GPU models, which are not compared "
                                      "with this one. Swap the cards between the slots, and run again."});
        }
    }
}

}  // namespace

Study study_of(std::span<const Run> runs) {
    std::map<decltype(group_key({})), std::vector<const Run*>> members;
    std::vector<const Run*> all;
    for (const auto& run : runs) {
        members[group_key(run.result)].push_back(all.emplace_back(&run));
    }
    Study study;
    for (auto& [key, own] : members) {
        auto& group = study.emplace_back();
        group.pools = pools_of(std::move(own));
        group.title = platform_name(group.pools.front().result());
        compare_with_baseline(group);
        warn_of_disagreement(group);
    }
    mark_cleared_faults(study, all);
    make_titles_distinct(study);
    warn_of_two_ids(study);
    suggest_swapping_cards(study);
    std::ranges::stable_sort(study, {}, [](const Group& group) {
        return std::tuple(group.pools.front().result().source == results::Source::published, group.comparisons.empty(),
                          std::string_view(group.title));
    });
    if (const auto subjects = subjects_of(study); subjects.size() == 1) {
        const auto subject = study.begin() + (subjects.front() - study.data());
        std::rotate(study.begin(), subject, subject + 1);
    }
    return study;
}

std::vector<const Group*> subjects_of(std::span<const Group> groups) {
    std::vector<const Group*> all;
    std::ranges::transform(groups, std::back_inserter(all), [](const Group& group) { return &group; });
    auto own = all;
    std::erase_if(
        own, [](const Group* group) { return group->pools.front().result().source == results::Source::published; });
    if (own.empty() || own.size() == all.size()) {
        return all;
    }
    auto subjects = own;
    std::erase_if(subjects, [](const Group* group) {
        return std::ranges::count(group->comparisons, Contrast::slot, &Comparison::contrast) == 0;
    });
    return subjects.empty() ? std::vector{std::ranges::max(own, {}, newest_time_in)} : subjects;
}

bool is_one_machine(std::span<const Group> groups) {
    const auto key_of = [](const Group& group) {
        const auto& result = group.pools.front().result();
        return std::pair(machine_of(result), result.source);
    };
    return std::ranges::all_of(groups, [&](const Group& group) {
        return group.pools.front().result().device && key_of(group) == key_of(groups.front());
    });
}

Study study_of_pair(const Run& baseline, const Run& other) {
    Study study(1);
    auto& group = study.front();
    group.pools = {pool_of({&baseline}), pool_of({&other})};
    make_labels_distinct(group.pools);
    group.title = platform_name(baseline.result);
    if (const auto second = platform_name(other.result); second != group.title) {
        group.title += " and " + second;
    }
    group.comparisons.push_back(compare_pools(group.pools.front(), group.pools.back()));
    mark_cleared_faults(study, {&baseline, &other});
    return study;
}

Group group_around(const Run& latest, std::span<const Run> saved) {
    std::vector<const Run*> members{&latest};
    const auto key = group_key(latest.result);
    for (const auto& run : saved) {
        if (group_key(run.result) == key && !run.is_unmeasured()) {
            members.push_back(&run);
        }
    }
    auto group = compared_with_other_slots(latest, pools_of(members));
    mark_cleared_faults({&group, 1}, members);
    const auto may_be_here = [&](const Run& run) { return may_be_one_machine(run.result, latest.result); };
    if (group.comparisons.empty() && std::ranges::any_of(saved, may_be_here)) {
        group.warnings.push_back(two_ids_warning());
    }
    if (!group.comparisons.empty()) {
        warn_of_disagreement(group);
    }
    return group;
}

}  // namespace slotbench::analysis
