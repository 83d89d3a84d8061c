#include "contents.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include "shared.h"
#include "slotbench/base/sizes.hpp"

namespace slotbench::simulator {
namespace {

std::uint32_t pattern_at(std::uint64_t word, std::uint32_t key) {
    return shared::pattern_word(static_cast<std::uint32_t>(word), key);
}

}  // namespace

LazyPages::LazyPages(std::uint64_t size_bytes)
    : size_bytes_(size_bytes),
      start_(::mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (start_ == MAP_FAILED) {
        throw std::bad_alloc();
    }
}

LazyPages::~LazyPages() {
    ::munmap(start_, size_bytes_);
}

Contents::Contents(std::uint64_t size_bytes)
    : size_words_(size_bytes / 4), pages_(size_bytes), stored_(pages_.as<std::uint32_t>()) {}

std::uint32_t* Contents::expose() {
    exposed_ = true;
    stored_end_ = size_words_;
    store_if_exposed();
    return stored_;
}

void Contents::store_if_exposed() {
    if (!exposed_ || runs_.empty()) {
        return;
    }
    for (const auto& [first, run] : runs_) {
        auto value = pattern_at(first, run.key);
        const auto rise = pattern_at(run.step, 0);
        for (auto word = first; word < run.end; word += run.step, value += rise) {
            stored_[word] = value;
        }
    }
    for (const auto& [word, value] : patches_) {
        stored_[word] = value;
    }
    runs_.clear();
    patches_.clear();
}

Contents::Runs::const_iterator Contents::first_run_past(std::uint64_t word) const {
    const auto later = runs_.upper_bound(word);
    return later != runs_.begin() && std::prev(later)->second.end > word ? std::prev(later) : later;
}

const Contents::Run* Contents::run_holding(std::uint64_t word) const {
    if (runs_.empty()) {
        return nullptr;
    }
    const auto run = first_run_past(word);
    return run != runs_.end() && run->first <= word && (word - run->first) % run->second.step == 0 ? &run->second
                                                                                                   : nullptr;
}

Contents::Runs Contents::runs_within(std::uint64_t first, std::uint64_t end) const {
    Runs clipped;
    for (auto at = first_run_past(first); at != runs_.end() && at->first < end; ++at) {
        const auto& run = at->second;
        const auto start = at->first + divide_up(std::max(first, at->first) - at->first, run.step) * run.step;
        if (start < std::min(end, run.end)) {
            clipped[start] = {std::min(end, run.end), run.step, run.key};
        }
    }
    return clipped;
}

void Contents::forget(std::uint64_t first, std::uint64_t end) {
    patches_.erase(patches_.lower_bound(first), patches_.lower_bound(end));
    const auto from = first_run_past(first);
    const auto to = runs_.lower_bound(end);
    if (from != runs_.end() && from->first < end) {
        auto kept = runs_within(from->first, std::max(first, from->first));
        kept.merge(runs_within(end, std::max(end, std::prev(to)->second.end)));
        runs_.erase(from, to);
        runs_.merge(kept);
    }
}

void Contents::add_run(std::uint64_t first, const Run& run) {
    const auto later = runs_.lower_bound(first);
    auto* before = later == runs_.begin() ? nullptr : &std::prev(later)->second;
    if (before != nullptr && before->end == first && before->key == run.key && before->step == 1 && run.step == 1) {
        before->end = run.end;
    } else {
        runs_.emplace(first, run);
    }
}

std::uint32_t Contents::read(std::uint64_t word) const {
    if (const auto* run = exposed_ ? nullptr : run_holding(word)) {
        const auto patch = patches_.find(word);
        return patch != patches_.end() ? patch->second : pattern_at(word, run->key);
    }
    return word < stored_end_ ? stored_[word] : 0;
}

void Contents::write(std::uint64_t word, std::uint32_t value) {
    if (run_holding(word) != nullptr) {
        patches_[word] = value;
    } else if (word < size_words_) {
        stored_[word] = value;
        stored_end_ = word < stored_end_ ? stored_end_ : word + 1;
    }
}

void Contents::clear() {
    forget(0, size_words_);
    std::memset(stored_, 0, 4 * stored_end_);
}

void Contents::fill_pattern(WordRange range, std::uint32_t key) {
    if (range.count == 0) {
        return;
    }
    // A sparse run can take the place only of its like, or the words between would be lost.
    const auto is_alike = [&](const Runs::value_type& run) {
        return run.second.step == range.step && (run.first - range.first) % range.step == 0;
    };
    if (range.step == 1 || std::ranges::all_of(runs_within(range.first, range.end()), is_alike)) {
        forget(range.first, range.end());
        add_run(range.first, {range.end(), range.step, key});
        store_if_exposed();
        return;
    }
    for (auto word = range.first, end = range.end(); word < end; word += range.step) {
        write(word, pattern_at(word, key));
    }
}

std::uint64_t Contents::count_mismatches(WordRange range, std::uint32_t key) const {
    std::uint64_t mismatches = 0;
    const auto end = range.end();
    for (auto word = range.first; word < end;) {
        const auto next = first_run_past(word);
        const auto* run = run_holding(word);
        if (next == runs_.end() || word < next->first) {
            auto value = pattern_at(word, key);
            const auto rise = pattern_at(range.step, 0);
            for (const auto stop = next == runs_.end() ? end : std::min(end, next->first); word < stop;
                 word += range.step, value += rise) {
                mismatches += stored_[word] != value ? 1 : 0;
            }
        } else if (run != nullptr && range.step % run->step == 0) {
            const auto stop = std::min(end, run->end);
            const auto count = divide_up(stop - word, range.step);
            auto unpatched = count;
            for (auto patch = patches_.lower_bound(word); patch != patches_.end() && patch->first < stop; ++patch) {
                if ((patch->first - word) % range.step == 0) {
                    --unpatched;
                    mismatches += patch->second != pattern_at(patch->first, key) ? 1 : 0;
                }
            }
            mismatches += run->key != key ? unpatched : 0;
            word += count * range.step;
        } else {
            mismatches += read(word) != pattern_at(word, key) ? 1 : 0;
            word += range.step;
        }
    }
    return mismatches;
}

void Contents::copy(const Contents& source, std::uint64_t from, std::uint64_t to, std::uint64_t count) {
    const auto runs = source.runs_within(from, from + count);
    const std::vector<std::pair<std::uint64_t, std::uint32_t>> patches(source.patches_.lower_bound(from),
                                                                       source.patches_.lower_bound(from + count));
    const auto copy_stored = [&](std::uint64_t first, std::uint64_t end) {
        if (first < end && (first < source.stored_end_ || first - from + to < stored_end_)) {
            std::memmove(stored_ + (first - from + to), source.stored_ + first, 4 * (end - first));
            stored_end_ = std::max(stored_end_, end - from + to);
        }
    };
    forget(to, to + count);
    auto copied_end = from;
    for (const auto& [first, run] : runs) {
        if (run.step == 1) {
            copy_stored(copied_end, first);
            copied_end = run.end;
        }
        // The pattern is linear in the address, so a moved stretch is the pattern with another key.
        add_run(first - from + to, {run.end - from + to, run.step, pattern_at(from - to, run.key)});
    }
    copy_stored(copied_end, from + count);
    for (const auto& [word, value] : patches) {
        patches_[word - from + to] = value;
    }
    store_if_exposed();
}

}  // namespace slotbench::simulator
