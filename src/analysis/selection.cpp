#include "slotbench/analysis/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::analysis {
namespace {

std::string quoted_list(const std::vector<std::string>& names) {
    constexpr std::size_t most_named = 20;
    return fmt::format("'{}'{}", fmt::join(std::span(names).first(std::min(names.size(), most_named)), "', '"),
                       names.size() > most_named ? " and others" : "");
}

std::vector<results::Platform*> platforms_in(Records& records) {
    std::vector<results::Platform*> platforms;
    std::ranges::for_each(records.runs, [&](Run& run) { platforms.push_back(&run.result.platform); });
    std::ranges::for_each(records.checks, [&](SavedCheck& saved) { platforms.push_back(&saved.check.platform); });
    return platforms;
}

std::vector<std::string*> names_in(Records& records) {
    std::vector<std::string*> names;
    for (auto* platform : platforms_in(records)) {
        names.insert(names.end(), {&platform->name, platform->machine ? &*platform->machine : nullptr,
                                   platform->board && !platform->board->empty() ? &*platform->board : nullptr});
    }
    for (auto& run : records.runs) {
        auto& result = run.result;
        names.insert(names.end(),
                     {result.slot ? &result.slot->label : nullptr, result.device ? &result.device->name : nullptr});
    }
    for (auto& saved : records.checks) {
        for (auto& gpu : saved.check.gpus) {
            names.insert(names.end(), {&gpu.name, gpu.slot ? &gpu.slot->label : nullptr});
        }
    }
    std::erase(names, nullptr);
    return names;
}

using NewNames = std::map<std::string, std::string>;

/// A board goes by two names, its platform's and its firmware's. Where one is replaced, the other must not give it
/// away. All runs of a machine get the same board, or they would no longer be one machine.
std::vector<std::pair<std::string*, std::string>> other_names_of_boards(Records& records, const NewNames& new_names) {
    const auto platforms = platforms_in(records);
    std::map<Machine, std::string> boards;
    for (const auto* platform : platforms) {
        if (const auto found = new_names.find(platform->name); found != new_names.end()) {
            boards.try_emplace(machine_of({.platform = *platform}), found->second);
        }
    }
    std::vector<std::pair<std::string*, std::string>> changes;
    for (auto* platform : platforms) {
        auto& board = platform->board;
        if (!board || board->empty()) {
            continue;
        }
        if (const auto found = new_names.find(*board); found == new_names.end()) {
            if (const auto renamed = boards.find(machine_of({.platform = *platform})); renamed != boards.end()) {
                changes.emplace_back(&*board, renamed->second);
            }
        } else if (auto name = platform->name; !new_names.contains(name) && name.find(*board) != std::string::npos) {
            changes.emplace_back(&platform->name, name.replace(name.find(*board), board->size(), found->second));
        }
    }
    return changes;
}

bool has_whole_word(std::string_view name, std::string_view word) {
    const auto is_letter = [&](std::size_t place) {
        const auto letter = static_cast<unsigned char>(place < name.size() ? name[place] : ' ');
        return letter > 127 || std::isalnum(letter) != 0;
    };
    for (auto place = name.find(word); place != std::string_view::npos; place = name.find(word, place + 1)) {
        if (word.empty() || ((place == 0 || !is_letter(place - 1)) && !is_letter(place + word.size()))) {
            return true;
        }
    }
    return false;
}

/// The place of the name that is the text, or else of the only one that has all its words: whole, if any name does.
std::size_t place_of(std::string_view flag, std::string_view text, const std::vector<std::string>& names) {
    const auto wanted = to_lower(trim(text));
    const auto words = split(wanted, ' ');
    std::vector<std::size_t> whole;
    std::vector<std::size_t> partly;
    for (std::size_t place = 0; place < names.size(); ++place) {
        const auto name = to_lower(names[place]);
        if (name == wanted) {
            return place;
        }
        if (std::ranges::all_of(words, [&](auto word) { return has_whole_word(name, word); })) {
            whole.push_back(place);
        } else if (std::ranges::all_of(words, [&](auto word) { return name.find(word) != std::string::npos; })) {
            partly.push_back(place);
        }
    }
    const auto& fitting = whole.empty() ? partly : whole;
    if (fitting.size() != 1) {
        throw Error(ExitCode::bad_input, fmt::format("{}: '{}' fits {} of {}.", flag, text,
                                                     fitting.empty() ? "none" : "several", quoted_list(names)));
    }
    return fitting.front();
}

}  // namespace

void rename(Records& records, const std::vector<std::string>& changes) {
    const auto names = names_in(records);
    std::set<std::string> known;
    std::ranges::for_each(names, [&](const auto* name) { known.insert(*name); });
    NewNames new_names;
    for (const auto& change : changes) {
        // Either name may hold an equals sign of its own.
        auto place = change.find('=');
        while (place != std::string::npos && !known.contains(change.substr(0, place))) {
            place = change.find('=', place + 1);
        }
        if (const auto first = change.find('=');
            place == std::string::npos && first != std::string::npos && first > 0) {
            throw Error(ExitCode::bad_input,
                        fmt::format("--rename: no board, machine, slot or GPU is named '{}'. The names are {}.",
                                    change.substr(0, first), quoted_list({known.begin(), known.end()})));
        }
        if (place == std::string::npos || trim(change.substr(place + 1)).empty()) {
            throw Error(ExitCode::bad_input, fmt::format("--rename takes OLD=NEW, not '{}'. OLD is one of {}.", change,
                                                         quoted_list({known.begin(), known.end()})));
        }
        new_names[change.substr(0, place)] = change.substr(place + 1);
    }
    const auto other_names = other_names_of_boards(records, new_names);
    for (auto* name : names) {
        if (const auto found = new_names.find(*name); found != new_names.end()) {
            *name = found->second;
        }
    }
    for (const auto& [name, new_name] : other_names) {
        *name = new_name;
    }
}

void put_in_order(Study& study, const std::vector<std::string>& names) {
    std::vector<std::string> titles;
    std::ranges::transform(study, std::back_inserter(titles), &Group::title);
    std::map<std::string, std::size_t> ranks;
    for (const auto& list : names) {
        const bool is_one_title = std::ranges::count(titles, list) > 0;
        for (const auto name : split(list, is_one_title ? '\0' : ',')) {
            ranks.try_emplace(titles[place_of("--board-order", name, titles)], ranks.size());
        }
    }
    std::ranges::stable_sort(study, {}, [&](const Group& group) {
        const auto found = ranks.find(group.title);
        return found == ranks.end() ? ranks.size() : found->second;
    });
}

Study study_between(const Study& study, const std::string& baseline, const std::string& other) {
    std::vector<std::string> names;
    std::vector<std::pair<const Group*, const Pool*>> pools;
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            names.push_back(group.title + ": " + pool.label);
            pools.emplace_back(&group, &pool);
        }
    }
    const std::array places{place_of("--between", baseline, names), place_of("--between", other, names)};
    if (places[0] == places[1]) {
        throw Error(ExitCode::bad_input, fmt::format("--between: both names fit '{}'.", names[places[0]]));
    }
    const auto* first = pools[places[0]].first;
    const auto* second = pools[places[1]].first;
    Study between(1);
    auto& group = between.front();
    group.title = first == second ? first->title : first->title + " and " + second->title;
    for (const auto place : places) {
        auto& pool = group.pools.emplace_back(*pools[place].second);
        pool.label = first == second ? pool.label : names[place];
    }
    group.comparisons.push_back(compare_pools(group.pools.front(), group.pools.back()));
    return between;
}

}  // namespace slotbench::analysis
