#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The text of the debugfs files of Linux's ntb_perf module. Pure.

namespace slotbench::net {

/// What ntb_perf's parameters may be. It checks them only when it is loaded.
inline constexpr std::uint32_t max_chunk_order = 20;

/// One reading of the file `run`.
struct NtbPerfRun {
    std::uint32_t peer = 0;
    std::optional<std::uint64_t> chunk_bytes;
    std::optional<bool> use_dma;
    bool from_remote = false;
    std::uint32_t threads = 0;
    double bytes = 0;                 ///< of all threads
    std::uint64_t longest_us = 0;     ///< they start together
    std::optional<int> error_number;  ///< of a thread that failed

    [[nodiscard]] double gbit_per_s() const { return bytes * 8e-3 / static_cast<double>(longest_us); }
};

/// The runs in saved output. `chunk_order=N`, `use_dma=Y|N` and the headings of the kernel's ntb_test.sh label the
/// runs after them; other lines are passed over. Throws Error(bad_input) for a result that is malformed or cut short.
std::vector<NtbPerfRun> parse_ntb_perf_runs(std::string_view text);

struct NtbPerfPeer {
    bool link_up = false;
    std::optional<std::uint64_t> window_bytes;
};

/// The peers in the file `info`, by index.
std::vector<NtbPerfPeer> parse_ntb_perf_info(std::string_view text);

}  // namespace slotbench::net
