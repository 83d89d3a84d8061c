#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/host/clocks.hpp"

namespace slotbench::host {

/// This program, started again, for work that may hang where no timeout can reach. Destroying it ends the child.
class ChildProcess {
public:
    /// The arguments hold no spaces or quotes. Throws Error(failed).
    explicit ChildProcess(const std::vector<std::string>& arguments);
    ~ChildProcess();

    /// The next line of its stdout. Nothing if it has ended, or has been silent for that long. Throws Stopped.
    std::optional<std::string> read_line(Seconds patience);
    [[nodiscard]] bool has_ended() const { return ended_; }

private:
    /// Adds to `unread_` what comes within a moment, or sets `ended_`.
    void read_some();

    struct Handles;
    std::unique_ptr<Handles> handles_;
    std::string unread_;
    bool ended_ = false;
};

/// For the child to call, so that it does not outlive a parent that is killed.
void end_with_parent();

}  // namespace slotbench::host
