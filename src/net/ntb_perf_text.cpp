#include "slotbench/net/ntb_perf_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::net {
namespace {

using Words = std::vector<std::string_view>;

/// ntb_perf prints at most 1023 bytes, and drops the threads that do not fit. The last two may be the bare number of
/// such a thread, which does not look like a result.
constexpr std::size_t ntb_perf_text_limit = 1021;

Words words_of(std::string_view line) {
    Words words;
    for (const auto piece : split(line, ' ')) {
        if (!trim(piece).empty()) {
            words.push_back(trim(piece));
        }
    }
    return words;
}

/// Whether the words end like this, where an empty word stands for any.
bool ends_like(const Words& words, const Words& pattern) {
    const auto fits = [](std::string_view word, std::string_view wanted) { return wanted.empty() || word == wanted; };
    return words.size() >= pattern.size() && std::ranges::equal(std::span(words).last(pattern.size()), pattern, fits);
}

class RunReader {
public:
    void read_line(std::string_view line) {
        ++line_number_;
        const auto words = words_of(line);
        const auto thread = words.empty() || !words[0].ends_with(':')
                                ? std::nullopt
                                : parse_integer<std::uint32_t>(words[0].substr(0, words[0].size() - 1));
        if (thread) {
            read_thread(*thread, words, line.size());
        } else if (ends_like(words, {"Peer", "", "test", "statistics:"})) {
            labels_.peer = number<std::uint16_t>(words[words.size() - 3]);
            run_bytes_ = std::string_view("    Peer 0 test statistics:\n").size();
            in_run_ = false;
        } else if (ends_like(words, {"Running", "", "perf", "test", "", "DMA"})) {
            labels_.from_remote = words[words.size() - 5] == "remote";
            labels_.use_dma = words[words.size() - 2] == "with";
            in_run_ = false;
        } else {
            std::ranges::for_each(words, [this](std::string_view word) { read_label(word); });
        }
    }

    [[nodiscard]] const std::vector<NtbPerfRun>& runs() const { return runs_; }

private:
    [[noreturn]] void reject(std::string_view complaint) const {
        throw Error(ExitCode::bad_input, fmt::format("line {} {}", line_number_, complaint));
    }

    template <class Integer>
    [[nodiscard]] Integer number(std::string_view word) const {
        const auto value = parse_integer<Integer>(word);
        if (!value) {
            reject("has a number that cannot be read");
        }
        return *value;
    }

    void read_label(std::string_view word) {
        const auto value = word.substr(word.find('=') + 1);
        if (word.starts_with("chunk_order=")) {
            const auto order = number<std::uint32_t>(value);
            if (order > max_chunk_order) {
                reject("has a chunk_order over 20");
            }
            labels_.chunk_bytes = std::uint64_t{1} << order;
        } else if (word.starts_with("use_dma=")) {
            const auto answer = to_lower(value);
            if (answer != "y" && answer != "n" && answer != "1" && answer != "0") {
                reject("has a use_dma that is neither Y nor N");
            }
            labels_.use_dma = answer == "y" || answer == "1";
        }
    }

    void read_thread(std::uint32_t thread, const Words& words, std::size_t line_bytes) {
        if (!in_run_ || thread <= last_thread_) {
            run_bytes_ = in_run_ ? 0 : run_bytes_;
            runs_.push_back(labels_);
        }
        in_run_ = true;
        last_thread_ = thread;
        auto& run = runs_.back();
        ++run.threads;
        run_bytes_ += line_bytes + 1;
        if (run_bytes_ >= ntb_perf_text_limit) {
            reject("is where ntb_perf's text was cut off, so threads may be missing. Use at most 16 threads");
        }
        if (words.size() == 4 && ends_like(words, {"error", "status", ""})) {
            run.error_number = -number<std::int16_t>(words[3]);
        } else if (words.size() == 9 && ends_like(words, {"copied", "", "bytes", "in", "", "usecs,", "", "MBytes/s"})) {
            const auto time_us = number<std::uint64_t>(words[5]);
            const auto bytes = number<std::uint64_t>(words[2]);
            if (time_us == 0 || bytes == 0) {
                reject("reports no time or no bytes. Raise total_order");
            }
            run.bytes += static_cast<double>(bytes);
            run.longest_us = std::max(run.longest_us, time_us);
        } else {
            reject("is not a whole result, as in `0: copied N bytes in N usecs, N MBytes/s`");
        }
    }

    std::vector<NtbPerfRun> runs_;
    NtbPerfRun labels_;
    std::size_t line_number_ = 0;
    std::size_t run_bytes_ = 0;
    std::uint32_t last_thread_ = 0;
    bool in_run_ = false;
};

}  // namespace

std::vector<NtbPerfRun> parse_ntb_perf_runs(std::string_view text) {
    RunReader reader;
    for (const auto line : split(text, '\n')) {
        reader.read_line(line.substr(0, line.find_last_not_of('\r') + 1));
    }
    return reader.runs();
}

std::vector<NtbPerfPeer> parse_ntb_perf_info(std::string_view text) {
    std::vector<NtbPerfPeer> peers;
    for (const auto line : split(text, '\n')) {
        const auto words = words_of(line);
        if (ends_like(words, {"Link", "status:", ""})) {
            peers.push_back({.link_up = words.back() == "up"});
        } else if (!peers.empty() && ends_like(words, {"Out", "buffer", "size", ""}) &&
                   words.back().starts_with("0x")) {
            peers.back().window_bytes = parse_integer<std::uint64_t>(words.back().substr(2), 16);
        }
    }
    return peers;
}

}  // namespace slotbench::net
