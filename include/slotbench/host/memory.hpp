#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace slotbench::host {

/// Ordinary memory, in huge pages where the system gives them unasked. Throws std::bad_alloc.
class Pages {
public:
    explicit Pages(std::size_t size_bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    [[nodiscard]] std::uint32_t* words() const { return words_; }

private:
    void* mapping_ = nullptr;
    std::size_t mapping_bytes_ = 0;
    std::uint32_t* words_ = nullptr;
};

/// Reads a word of every page, so that none faults for the first time while it is being timed.
inline void touch_pages(const volatile std::uint32_t* words, std::size_t size_bytes) {
    for (std::size_t word = 0; word < size_bytes / 4; word += 1024) {
        [[maybe_unused]] const std::uint32_t touched = words[word];
    }
}

/// How much more memory the process could use without swapping or passing the limit of its container or job.
std::optional<std::uint64_t> available_memory_bytes();

}  // namespace slotbench::host
