#pragma once

#include <optional>
#include <vector>

namespace slotbench::host {

/// The CPUs that the calling thread may run on, in rising order.
std::vector<int> allowed_cpus();

/// Keeps the calling thread, and those that it starts, on these CPUs. Returns false if the system refused.
bool restrict_to_cpus(const std::vector<int>& cpus);

std::optional<int> current_cpu();

/// Holds the calling thread on one CPU for as long as it lives.
class ThreadPin {
public:
    /// With no CPU named, the one that the thread is on.
    explicit ThreadPin(std::optional<int> cpu = current_cpu()) : pinned_(cpu && restrict_to_cpus({*cpu})) {}
    ~ThreadPin() { restrict_to_cpus(before_); }
    ThreadPin(const ThreadPin&) = delete;
    ThreadPin& operator=(const ThreadPin&) = delete;

    [[nodiscard]] bool pinned() const { return pinned_; }

private:
    std::vector<int> before_ = allowed_cpus();
    bool pinned_;
};

}  // namespace slotbench::host
