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

/// How much more memory the process could use without swapping or passing its container's limit.
std::optional<std::uint64_t> available_memory_bytes();

}  // namespace slotbench::host
