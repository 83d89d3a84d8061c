#pragma once

#include <cstdint>
#include <map>

namespace slotbench::simulator {

/// Zeroed memory that costs nothing until it is written.
class LazyPages {
public:
    explicit LazyPages(std::uint64_t size_bytes);
    ~LazyPages();
    LazyPages(const LazyPages&) = delete;

    template <class T>
    [[nodiscard]] T* as() const {
        return static_cast<T*>(start_);
    }

private:
    std::uint64_t size_bytes_;
    void* start_;
};

struct WordRange {
    std::uint64_t first;
    std::uint64_t count;
    std::uint64_t step = 1;

    [[nodiscard]] std::uint64_t end() const { return count == 0 ? first : first + (count - 1) * step + 1; }
};

/// The words of a buffer. Each has its true value at all times, but a stretch of the test pattern is kept as its
/// formula, so that gigabytes are filled, copied and checked without being touched.
class Contents {
public:
    explicit Contents(std::uint64_t size_bytes);

    /// The CPU may now read or write at any time, so from here on every word is really stored.
    std::uint32_t* expose();

    [[nodiscard]] std::uint64_t size_words() const { return size_words_; }
    /// Past the end, reads give zero and writes are lost: a damaged chain may lead there.
    [[nodiscard]] std::uint32_t read(std::uint64_t word) const;
    void write(std::uint64_t word, std::uint32_t value);

    void clear();
    void fill_pattern(WordRange range, std::uint32_t key);
    [[nodiscard]] std::uint64_t count_mismatches(WordRange range, std::uint32_t key) const;
    void copy(const Contents& source, std::uint64_t from, std::uint64_t to, std::uint64_t count);

private:
    /// From its first word to `end`, every `step`th word holds the pattern with this key.
    struct Run {
        std::uint64_t end;
        std::uint64_t step;
        std::uint32_t key;
    };
    using Runs = std::map<std::uint64_t, Run>;

    [[nodiscard]] Runs::const_iterator first_run_past(std::uint64_t word) const;
    [[nodiscard]] const Run* run_holding(std::uint64_t word) const;
    [[nodiscard]] Runs runs_within(std::uint64_t first, std::uint64_t end) const;
    void forget(std::uint64_t first, std::uint64_t end);
    void add_run(std::uint64_t first, const Run& run);
    void store_if_exposed();

    std::uint64_t size_words_;
    LazyPages pages_;
    std::uint32_t* stored_;
    std::uint64_t stored_end_ = 0;  ///< all that is stored from here on is zero
    bool exposed_ = false;
    Runs runs_;                                       ///< they do not overlap, and they hide what is stored
    std::map<std::uint64_t, std::uint32_t> patches_;  ///< single words of runs that have been overwritten
};

}  // namespace slotbench::simulator
