#include "timeline.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "sysfs.hpp"

namespace slotbench::simulator {
namespace {

constexpr double submitting_ns = 3000;
constexpr double stall_factor = 15;

std::string_view phase_name(gpu::Phase phase) {
    return phase == gpu::Phase::setup ? "setup" : phase == gpu::Phase::warm_up ? "warm_up" : "sampling";
}

const gpu::Step& step_of(const Job& job) {
    return job.steps[job.step_ends_ns.size() - 1];
}

bool is_flowing(const Job& job) {
    return job.left.fixed_ns <= 0 && job.left.bytes > 0;
}

bool is_same_copy(const gpu::Command* one, const gpu::Command* other) {
    const auto* a = std::get_if<gpu::Copy>(one);
    const auto* b = std::get_if<gpu::Copy>(other);
    return a != nullptr && b != nullptr && a->from == b->from && a->to == b->to && a->size_bytes == b->size_bytes &&
           a->from_offset_bytes == b->from_offset_bytes && a->to_offset_bytes == b->to_offset_bytes;
}

/// Data moves here as a copy starts, so reading it before the copy has ended would go unnoticed without this.
bool reads_target_of(const gpu::Command* reader, const gpu::Command* writer) {
    const auto* read = std::get_if<gpu::Copy>(reader);
    const auto* write = std::get_if<gpu::Copy>(writer);
    return read != nullptr && write != nullptr &&
           static_cast<const Buffer*>(read->from)->contents == static_cast<const Buffer*>(write->to)->contents &&
           read->from_offset_bytes < write->to_offset_bytes + write->size_bytes &&
           write->to_offset_bytes < read->from_offset_bytes + read->size_bytes;
}

void hold_buffers(const Job& job, int change) {
    for (const auto& step : job.steps) {
        for (const auto& command : step.commands) {
            for (const auto* buffer : buffers_of(command)) {
                if (buffer->device != job.device) {
                    report_misuse("a command names a buffer of another device");
                }
                buffer->submissions += change;
            }
        }
    }
}

}  // namespace

Timeline::Timeline(Machine described, std::filesystem::path sysfs)
    : machine(std::move(described)), sysfs_(std::move(sysfs)), fabric_(machine) {
    for (std::size_t index = 0; index < machine.devices.size(); ++index) {
        if (machine.devices[index].gpu) {
            cards.try_emplace(index, index, machine.devices[index]);
        }
        if (machine.devices[index].errors_per_s > 0) {
            unpublished_errors_[index] = 0;
        }
    }
}

Timeline& timeline() {
    static const std::filesystem::path folder = std::getenv(folder_variable);
    static Timeline only(parse_machine(read_text(folder / "machine.json")), folder / "sys");
    return only;
}

host::Seconds Timeline::now() const {
    timeline().answer_doorbells();
    return host::Seconds(now_ns_ / 1e9);
}

void Timeline::sleep(host::Seconds duration) {
    run_until(now_ns_ + 1e9 * duration.count(), nullptr);
}

void Timeline::answer_doorbells() {
    for (auto* job : std::vector(running_)) {
        if (job->step_ends_ns.empty() && name_of(job->steps.at(0).commands.at(0)) == "doorbell") {
            run_until(now_ns_ + job->left.fixed_ns, nullptr);
        }
        const auto* dispatch = std::get_if<gpu::Dispatch>(job->command);
        const auto* listening =
            dispatch != nullptr ? std::get_if<shared::DoorbellArguments>(&dispatch->kernel) : nullptr;
        if (listening == nullptr || job->left.fixed_ns <= command_ns) {  // it has stopped, or was dropped
            continue;
        }
        const auto ring = listening->first_ring + job->rings_answered;
        if (dispatch->buffers.at(0)->words()[0] == ring && job->rings_answered < listening->rings) {
            run_until(now_ns_ + job->card->model.host_load_ns + job->card->model.vram_load_ns, nullptr);
            dispatch->buffers.at(1)->words()[0] = ring;
            job->left.fixed_ns = ++job->rings_answered == listening->rings ? 0 : job->left.fixed_ns;
        }
    }
    // A host that keeps reading the clock is spinning, as on a ring that nobody answers, and that takes time too.
    constexpr int most_readings_at_one_time = 500;
    readings_ = std::exchange(last_read_ns_, now_ns_) == now_ns_ ? readings_ + 1 : 0;
    if (readings_ > most_readings_at_one_time && unawaited_ > 0) {
        run_until(now_ns_ + 1e9, nullptr);
    }
}

const Fault* Timeline::strike(std::string_view kind, const Card& card, const Job* job) {
    const auto fits = [](const std::string& wanted, std::string_view seen) { return wanted.empty() || wanted == seen; };
    const auto is_aimed = [&](const Fault& fault) {
        const auto has_size = [&](const Buffer* buffer) {
            return static_cast<double>(buffer->size_bytes()) == fault.buffer_bytes;
        };
        const bool is_look = job->device->benchmark == gpu::activity_look;  // struck only by name
        return !(is_look && fault.benchmark.empty()) && fits(fault.benchmark, job->device->benchmark) &&
               fits(fault.phase, phase_name(job->device->phase)) && fits(fault.step, step_of(*job).name) &&
               fits(fault.command, name_of(*job->command)) &&
               now_ns_ - job->benchmark_began_ns >= 1e9 * fault.after_s &&
               (fault.buffer_bytes == 0 || std::ranges::any_of(buffers_of(*job->command), has_size));
    };
    for (auto& fault : machine.faults) {
        if (fault.kind == kind && fault.times >= 1 && fits(fault.gpu, card.address) &&
            (job == nullptr || is_aimed(fault)) && ++fault.fitted % static_cast<std::uint64_t>(fault.one_in) == 0) {
            --fault.times;
            if (!std::exchange(fault.has_struck, true)) {
                fmt::print(stderr, "simulator: fault {} struck {}\n", &fault - machine.faults.data(), card.address);
            }
            return &fault;
        }
    }
    return nullptr;
}

std::vector<const Route*> Timeline::flows() const {
    std::vector<const Route*> routes;
    for (const auto* job : running_) {
        if (job->left.bytes > 0) {
            routes.push_back(job->left.route);
        }
    }
    return routes;
}

void Timeline::carry_out_with_faults(Job& job, const gpu::Command* previous) {
    auto& card = *job.card;
    const bool has_faults = !machine.faults.empty();
    const auto struck = [&](std::string_view kind) { return has_faults ? strike(kind, card, &job) : nullptr; };
    if (const auto* fault = struck("signal")) {
        std::raise(static_cast<int>(fault->signal));
    }
    job.hung = job.hung || struck("hang") != nullptr;
    card.lost = card.lost || struck("lose") != nullptr;
    if (struck("freeze") != nullptr) {
        job.step_frozen[job.step_ends_ns.size() - 1] = true;
    }
    // Dropped work takes next to no time, so a program that missed the fault would report a figure that is too good.
    if (card.lost || job.hung || struck("drop") != nullptr) {
        job.left = {.fixed_ns = command_ns};
        return;
    }
    const double slowdown = card.note_work(now_ns_) * (struck("stall") != nullptr ? stall_factor : 1);
    job.left = carry_out(*job.command, {&card, &fabric_, flows(), now_ns_, slowdown,
                                        !has_faults && is_same_copy(job.command, previous)});
    if (job.left.delivered_to != nullptr && struck("corrupt") != nullptr) {
        job.left.delivered_to->write(job.left.delivered_word, 1);  // small, so that a damaged chain stays in its buffer
    }
}

void Timeline::begin_next_command(Job& job) {
    job.left = {};
    const auto* previous = std::exchange(job.command, nullptr);
    if (job.step_ends_ns.empty()) {
        job.step_ends_ns.push_back(now_ns_);
        job.card->begin_submission();
    }
    while (job.step_ends_ns.size() <= job.steps.size() && job.next_command == step_of(job).commands.size()) {
        job.step_ends_ns.push_back(now_ns_);
        job.next_command = 0;
    }
    if (job.step_ends_ns.size() > job.steps.size()) {
        job.card->last_work_ns = now_ns_;
        job.done = true;
        return;
    }
    job.command = &step_of(job).commands[job.next_command++];
    for (const auto* other : running_) {
        if (other != &job &&
            (reads_target_of(job.command, other->command) || reads_target_of(other->command, job.command))) {
            report_misuse("one queue reads what another is writing");
        }
    }
    carry_out_with_faults(job, previous);
}

void Timeline::run_until(double deadline_ns, const Job* awaited) {
    constexpr double negligible_ns = 1e-3;
    std::vector<const Route*> flowing;
    while (now_ns_ < deadline_ns && (awaited == nullptr || !awaited->done)) {
        flowing.clear();
        for (const auto* job : running_) {
            if (is_flowing(*job)) {
                flowing.push_back(job->left.route);
            }
        }
        const auto rates = flowing.empty() ? std::vector<double>() : fabric_.share(flowing);

        // Nothing changes until some job's fixed time or bytes run out.
        double span_ns = deadline_ns - now_ns_;
        const auto* rate = rates.data();
        for (const auto* job : running_) {
            span_ns = std::min(span_ns, is_flowing(*job) ? job->left.bytes / *rate++ : job->left.fixed_ns);
        }
        for (auto& [device, errors] : unpublished_errors_) {
            const auto loads_link = [at = device](const Job* job) {
                return job->left.route != nullptr && std::ranges::count(job->left.route->devices, at) > 0;
            };
            errors +=
                std::ranges::any_of(running_, loads_link) ? machine.devices[device].errors_per_s * span_ns / 1e9 : 0;
        }
        now_ns_ += span_ns;
        rate = rates.data();
        for (auto* job : running_) {
            auto& left = is_flowing(*job) ? job->left.bytes : job->left.fixed_ns;
            const double per_ns = is_flowing(*job) ? *rate++ : 1;
            left = left / per_ns - span_ns < negligible_ns ? 0 : left - per_ns * span_ns;
        }
        bool any_done = false;
        for (auto* job : running_) {
            if (job->left.fixed_ns <= 0 && job->left.bytes <= 0) {
                begin_next_command(*job);
                any_done = any_done || job->done;
            }
        }
        if (any_done) {
            std::erase_if(running_, [](const Job* job) { return job->done; });
        }
    }
}

void Timeline::submit(Job& job) {
    hold_buffers(job, 1);
    ++unawaited_;
    job.step_frozen.resize(job.steps.size());
    job.submitted_ns = now_ns_;
    job.left = {.fixed_ns = submitting_ns};
    running_.push_back(&job);
}

void Timeline::finish(Job& job) {
    const double deadline_ns = now_ns_ + 1e9 * gpu::Queue::patience.count();
    run_until(deadline_ns, &job);
    while (job.left.fixed_ns == unlimited) {
        ::pause();  // a direct copy that hangs takes the driver's call with it, and only ending the process helps
    }
    if (job.hung) {
        run_until(deadline_ns, nullptr);
    }
    std::erase(running_, &job);
    hold_buffers(job, -1);
    --unawaited_;
    publish_errors();

    auto& card = *job.card;
    if (job.hung || !job.done) {
        card.lost = true;
        throw gpu::DeviceLost("the device did not finish its work in 10 s. The system's log may say why.");
    }
    card.lost = card.lost || job.step_ends_ns.back() - job.submitted_ns > 1e6 * card.model.watchdog_ms;
    if (card.lost) {
        throw gpu::DeviceLost("the device was lost. The system's log may say why.");
    }
}

void Timeline::publish_errors() {
    for (auto& [device, errors] : unpublished_errors_) {
        if (const double whole = std::floor(errors); whole > 0) {
            count_corrected_errors(sysfs_, machine.devices[device].address, static_cast<std::uint64_t>(whole));
            errors -= whole;
        }
    }
}

}  // namespace slotbench::simulator
