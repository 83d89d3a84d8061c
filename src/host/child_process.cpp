#include "slotbench/host/child_process.hpp"

#include "slotbench/host/process.hpp"

namespace slotbench::host {

std::optional<std::string> ChildProcess::read_line(Seconds patience) {
    // Time is counted a moment at a time, so that a job that was suspended does not take its child for hung.
    constexpr Seconds longest_moment{0.2};
    for (Seconds waited{}; unread_.find('\n') == std::string::npos;) {
        throw_if_stopped();
        if (ended_ || waited > patience) {
            return std::nullopt;
        }
        const Stopwatch stopwatch;
        read_some();
        waited += std::min(stopwatch.elapsed(), longest_moment);
    }
    auto line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

}  // namespace slotbench::host
