// Direct copies between GPUs hang on some boards, inside a driver's call that never returns. So a child process makes
// them. It prints a line of JSON for each pair, and an empty line whenever it has got further. If it falls silent, the
// parent ends it, and starts another for the remaining pairs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "slotbench/base/text.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"
#include "slotbench/host/child_process.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/json.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/suite/together.hpp"

namespace slotbench::suite {
namespace {

using results::PeerCopy;
using results::PeerFailure;

constexpr host::Seconds patience_to_open{60};  // a driver that starts cold may take seconds for each GPU
constexpr host::Seconds patience_to_copy{10};
constexpr std::string_view copying_begins = "copying";

PeerCopy blank_direct_copy(const std::vector<std::string>& addresses, GpuPair pair) {
    return {addresses.at(pair.first), addresses.at(pair.second), results::PeerRoute::direct};
}

/// "ADDRESS=MB_PER_S,..." and "FROM=TO,...".
std::vector<std::string> child_arguments(const std::vector<Participant>& gpus, const std::vector<GpuPair>& pairs) {
    std::vector<std::string> named;
    std::ranges::transform(gpus, std::back_inserter(named), [](const Participant& gpu) {
        return fmt::format("{}={:.0f}", gpu.address, 1000 * gpu.upload_gb_per_s);
    });
    std::vector<std::string> wanted;
    std::ranges::transform(pairs, std::back_inserter(wanted),
                           [](GpuPair pair) { return fmt::format("{}={}", pair.first, pair.second); });
    return {direct_copies_command, fmt::format("{}", fmt::join(named, ",")), fmt::format("{}", fmt::join(wanted, ","))};
}

std::vector<std::pair<std::string, std::size_t>> parse_child_argument(std::string_view text) {
    std::vector<std::pair<std::string, std::size_t>> items;
    for (const auto item : split(text, ',')) {
        const auto halves = split(item, '=');
        const auto number = parse_integer<std::size_t>(halves.back());
        if (halves.size() != 2 || !number) {
            throw Error(ExitCode::bad_input, "this command is for slotbench's own use. Try `slotbench check`.");
        }
        items.emplace_back(halves.front(), *number);
    }
    return items;
}

/// Fills in the outcome of the child's next pair.
void await_pair(host::ChildProcess& child, PeerCopy& copy) {
    bool copying = false;
    while (const auto line = child.read_line(copying ? patience_to_copy : patience_to_open)) {
        copying = copying || line->starts_with(copying_begins);
        if (line->starts_with('{')) {
            copy = results::peer_copy_from_line(*line);
            return;
        }
    }
    if (child.has_ended()) {
        copy.fail(PeerFailure::other, "the process that made the copies ended early");
    } else if (copying) {
        copy.fail(PeerFailure::no_answer, fmt::format("they did not end in {:g} s", patience_to_copy.count()));
        copy.duration_s = patience_to_copy.count();
    } else {
        copy.fail(PeerFailure::other, fmt::format("CUDA did not open the GPUs in {:g} s", patience_to_open.count()));
    }
}

/// The child's GPUs, each opened when it is first needed.
class CudaGpus {
public:
    explicit CudaGpus(std::vector<std::pair<std::string, std::size_t>> named) : named_(std::move(named)) {
        try {
            devices_ = gpu::find_devices(gpu::Api::cuda);
        } catch (const Error&) {
            // Without CUDA each pair is skipped.
        }
    }

    void require_seen(std::size_t position) const {
        if (find(position) == devices_.end()) {
            throw Unsupported("direct copies need CUDA, and it does not offer both GPUs");
        }
    }

    benchmarks::OpenGpu& at(std::size_t position) {
        const double gb_per_s = static_cast<double>(named_.at(position).second) / 1000;
        return open_.try_emplace(position, *find(position), std::nullopt, gb_per_s).first->second;
    }

private:
    [[nodiscard]] std::vector<gpu::DeviceInfo>::const_iterator find(std::size_t position) const {
        return std::ranges::find_if(devices_, [&](const gpu::DeviceInfo& device) {
            return device.address == named_.at(position).first && device.unusable_because.empty();
        });
    }

    std::vector<std::pair<std::string, std::size_t>> named_;
    std::vector<gpu::DeviceInfo> devices_;
    std::map<std::size_t, benchmarks::OpenGpu> open_;
};

void try_direct_pair(CudaGpus& gpus, GpuPair pair, PeerCopy& copy,
                     const std::function<void(const std::string&)>& print_line) {
    try {
        gpus.require_seen(pair.first);
        gpus.require_seen(pair.second);
        auto& from = gpus.at(pair.first);
        auto& to = gpus.at(pair.second);
        print_line(std::string(copying_begins));
        const gpu::Stopwatch stopwatch(from.device->clock());
        benchmarks::copy_directly(from, to, copy, [&] { print_line(""); });
        copy.duration_s = results::rounded(stopwatch.elapsed().count());
    } catch (const gpu::ClockChanged&) {
        try_direct_pair(gpus, pair, copy, print_line);  // each queue does that at most once
    } catch (const Stopped&) {
        throw;
    } catch (const Unsupported& reason) {
        copy.skip(reason.what());
    } catch (const gpu::DeviceLost& error) {
        copy.fail(PeerFailure::no_answer, error.what());
    } catch (const Error& error) {
        copy.fail(PeerFailure::other, error.what());
    }
}

}  // namespace

void measure_direct_pairs(const std::vector<Participant>& gpus, std::vector<GpuPair> pairs,
                          const std::function<void(const PeerCopy&)>& on_pair) {
    // Each hang costs the whole deadline and may harm the driver, so two are enough for one sender or receiver.
    constexpr int most_breakdowns = 2;
    std::vector<std::string> addresses;
    std::ranges::transform(gpus, std::back_inserter(addresses), &Participant::address);
    std::vector<int> as_sender(gpus.size());
    std::vector<int> as_receiver(gpus.size());
    std::optional<host::ChildProcess> child;
    while (!pairs.empty()) {
        const auto [from, to] = pairs.front();
        auto copy = blank_direct_copy(addresses, pairs.front());
        try {
            await_pair(child ? *child : child.emplace(child_arguments(gpus, pairs)), copy);
        } catch (const Stopped&) {
            throw;
        } catch (const Error& error) {
            copy.fail(PeerFailure::other, error.what());
        }
        host::throw_if_stopped();  // Ctrl-C ends the child too, which is no failure of the pair
        on_pair(copy);
        pairs.erase(pairs.begin());
        if (copy.failure && copy.failure != PeerFailure::wrong_data) {
            child.reset();
            ++as_sender[from];
            ++as_receiver[to];
            std::erase_if(pairs, [&](GpuPair pair) {
                const bool spared = std::max(as_sender[pair.first], as_receiver[pair.second]) >= most_breakdowns;
                if (spared) {
                    auto left_out = blank_direct_copy(addresses, pair);
                    left_out.skip("not tried, since direct copies with one of these GPUs had failed twice");
                    on_pair(left_out);
                }
                return spared;
            });
        }
    }
}

void serve_direct_copies(const std::string& gpus, const std::string& pairs,
                         const std::function<void(const std::string&)>& print_line) {
    host::end_with_parent();
    const auto named = parse_child_argument(gpus);
    std::vector<std::string> addresses;
    std::ranges::transform(named, std::back_inserter(addresses), &decltype(named)::value_type::first);
    CudaGpus cuda(named);
    for (const auto& [from, to] : parse_child_argument(pairs)) {
        const GpuPair pair(parse_integer<std::size_t>(from).value_or(named.size()), to);
        auto copy = blank_direct_copy(addresses, pair);
        try_direct_pair(cuda, pair, copy, print_line);
        print_line(results::to_json_line(copy));
        if (copy.failure && copy.failure != PeerFailure::wrong_data) {
            return;  // the driver may be in any state, and the parent starts afresh
        }
    }
}

}  // namespace slotbench::suite
