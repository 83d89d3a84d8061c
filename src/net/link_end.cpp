#include "slotbench/net/link_end.hpp"

#include <algorithm>
#include <limits>
#include <thread>

#include "raw_transfer.hpp"
#include "tcp_transfers.hpp"

namespace slotbench::net {

struct LinkEnd::Readings {
    std::optional<ByteCounters> wire;
    std::optional<QueueCounters> queues;
    std::optional<Seconds> system_cpu;
};

LinkEnd::LinkEnd(Connection& connection, Role role, SysfsStandIn sysfs)
    : connection_(connection),
      role_(role),
      sysfs_(std::move(sysfs)),
      interface_(interface_between(connection.local_address(), connection.remote_address())),
      device_(interface_ ? device_behind(*interface_, sysfs_) : InterfaceDevice{}) {}

LinkEnd::Readings LinkEnd::read_meters() const {
    return {interface_ ? read_byte_counters(*interface_) : std::nullopt,
            device_.is_ntb && device_.pci_address ? read_queue_counters(*device_.pci_address, sysfs_) : std::nullopt,
            system_busy_time()};
}

template <class Work>
Outcome LinkEnd::metered(bool sends, Work work) {
    const auto before = read_meters();
    // Nothing may be sent until the receiver has read its counters too.
    connection_.send(ControlMessage("ready"));
    connection_.expect("ready");
    const auto cpu_before = host::thread_cpu_time();
    Outcome outcome{.tally = work()};
    auto& usage = outcome.usage;
    const auto thread_cpu = host::thread_cpu_time() - cpu_before;
    usage.thread_cpu_s = thread_cpu.count();
    const auto after = read_meters();
    if (before.system_cpu && after.system_cpu) {
        usage.system_cpu_s = trusted_system_cpu_s(*after.system_cpu - *before.system_cpu, thread_cpu);
    }
    if (before.wire && after.wire) {
        const auto counter = sends ? &ByteCounters::sent : &ByteCounters::received;
        usage.wire_bytes = static_cast<double>((*after.wire).*counter) - static_cast<double>((*before.wire).*counter);
    }
    if (before.queues && after.queues) {
        const auto moves = sends ? &QueueCounters::sent : &QueueCounters::received;
        usage.dma_share = dma_share_between((*before.queues).*moves, (*after.queues).*moves);
    }
    return outcome;
}

void LinkEnd::set_limits_for(const Transfer& transfer) {
    const auto timeout = connection_.timeout();
    connection_.set_limits(timeout, transfer.duration + 2 * transfer.warm_up() + 3 * timeout + Seconds(30));
}

Seconds LinkEnd::agree_on_start(const Transfer& transfer, CommonStart* start) {
    if (start == nullptr) {
        connection_.set_limits(client_idle_limit, client_idle_limit);  // the client may be waiting for a silent peer
    }
    const auto time = start != nullptr ? announce_start(connection_, *start) : await_start(connection_);
    set_limits_for(transfer);
    return time;
}

Outcome LinkEnd::exchange(Transfer transfer, CommonStart* start) {
    set_limits_for(transfer);
    const bool sends = (role_ == Role::client) != transfer.reverse;
    const auto begin = [&] {
        if (transfer.together) {
            transfer.common_start = agree_on_start(transfer, start);
        }
    };
    if (transfer.kind == Kind::raw) {
        auto link = agree_on_frames(connection_, interface_, role_ == Role::client);
        return metered(sends, [&] {
            begin();
            return (sends ? send_frames : receive_frames)(connection_, link, transfer);
        });
    }
    const auto stream_part = sends ? send_stream : receive_stream;
    const auto round_trip_part = sends ? ask_round_trips : answer_round_trips;
    const auto part = transfer.kind == Kind::stream ? stream_part : round_trip_part;
    auto outcome = metered(sends, [&] {
        begin();
        return part(connection_, transfer);
    });
    if (transfer.kind == Kind::round_trip && interface_ && interface_->is_loopback && outcome.usage.wire_bytes) {
        *outcome.usage.wire_bytes /= 2;  // its counters hold the replies too
    }
    return outcome;
}

std::optional<double> trusted_system_cpu_s(Seconds system, Seconds thread) {
    constexpr Seconds thirty_ticks{0.3};
    constexpr Seconds rounding{0.02};
    if (system < thirty_ticks || system + rounding < thread) {
        return std::nullopt;
    }
    return std::max(system, thread).count();
}

std::optional<double> measure_busy_cpus() {
    const host::Stopwatch stopwatch;
    const auto before = system_busy_time();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const auto after = system_busy_time();
    return before && after >= before ? std::optional((*after - *before) / stopwatch.elapsed()) : std::nullopt;
}

ControlMessage welcome_with(const ServerFacts& facts) {
    ControlMessage welcome("welcome");
    welcome.set_integer("simulated", facts.simulated).set_integer("ntb", facts.ntb.has_value());
    if (facts.ntb) {
        results::NtbTransport::fields(*facts.ntb, [&](const char* key, const auto& setting, const char* /*meaning*/) {
            if (setting) {
                welcome.set_integer(key, *setting);
            }
        });
    }
    return welcome;
}

ServerFacts server_facts_from(const ControlMessage& welcome) {
    ServerFacts facts{.simulated = welcome.flag("simulated")};
    const auto read = [&]<class Value>(const char* key, std::optional<Value>& setting, const char* /*meaning*/) {
        if (welcome.has(key)) {
            setting = static_cast<Value>(welcome.integer(key, 0, std::numeric_limits<Value>::max()));
        }
    };
    if (welcome.flag("ntb")) {
        results::NtbTransport::fields(facts.ntb.emplace(), read);
    }
    return facts;
}

}  // namespace slotbench::net
