#pragma once

#include <filesystem>

#include "commands.hpp"

namespace slotbench::simulator {

/// One submission, on its way through its commands.
struct Job {
    const gpu::Device* device;
    Card* card;
    gpu::Steps steps;
    double benchmark_began_ns = 0;

    std::vector<double> step_ends_ns;  ///< after the start of the first
    std::vector<bool> step_frozen;
    std::size_t next_command = 0;
    const gpu::Command* command = nullptr;  ///< the one under way
    Cost left;
    std::uint32_t rings_answered = 0;
    double submitted_ns = 0;
    bool hung = false;
    bool done = false;
};

/// The machine's virtual time, in which all submitted work runs side by side. It passes only while the host waits, so
/// that a figure depends on the machine's file and not on the computer that simulates it.
class Timeline final : public gpu::Clock {
public:
    Timeline(Machine described, std::filesystem::path sysfs);

    /// A host that spins on a doorbell reads the clock, and that is when it gets its answer.
    [[nodiscard]] host::Seconds now() const override;
    void sleep(host::Seconds duration) override;
    [[nodiscard]] double now_ns() const { return now_ns_; }

    void submit(Job& job);
    /// Throws DeviceLost.
    void finish(Job& job);

    /// The fault of that kind that is aimed at the job's present command, or at the GPU if there is no job.
    const Fault* strike(std::string_view kind, const Card& card, const Job* job = nullptr);

    Machine machine;
    std::map<std::size_t, Card> cards;

private:
    void begin_next_command(Job& job);
    void carry_out_with_faults(Job& job, const gpu::Command* previous);
    void run_until(double deadline_ns, const Job* awaited);
    void answer_doorbells();
    void publish_errors();
    [[nodiscard]] std::vector<const Route*> flows() const;

    std::filesystem::path sysfs_;
    Fabric fabric_;
    double now_ns_ = 0;
    double last_read_ns_ = 0;
    int readings_ = 0;  ///< of the clock, since it last moved
    int unawaited_ = 0;
    std::vector<Job*> running_;
    std::map<std::size_t, double> unpublished_errors_;  ///< for each device whose link has any
};

/// That of this process.
Timeline& timeline();

/// Names the folder with the machine's file and its stand-in for /sys. Child processes inherit it.
inline constexpr auto folder_variable = "SLOTBENCH_SIMULATOR_FOLDER";

}  // namespace slotbench::simulator
