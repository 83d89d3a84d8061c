#pragma once

#include <optional>

#include "slotbench/net/common_start.hpp"
#include "slotbench/net/connection.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/transfer.hpp"

namespace slotbench::net {

inline constexpr std::uint64_t protocol_version = 2;

/// How long a client may say nothing between transfers, as it does while it measures other peers.
inline constexpr host::Seconds client_idle_limit{180};

enum class Role { client, server };

/// What a server's welcome says about its end of the link.
struct ServerFacts {
    bool simulated = false;  ///< it reads a stand-in for /sys
    std::optional<results::NtbTransport> ntb;

    bool operator==(const ServerFacts&) const = default;
};

ControlMessage welcome_with(const ServerFacts& facts);

/// Throws ProtocolError.
ServerFacts server_facts_from(const ControlMessage& welcome);

/// One end of a proven connection. The client and the server run the same code, each in its role.
class LinkEnd {
public:
    LinkEnd(Connection& connection, Role role, SysfsStandIn sysfs);

    /// Does this end's part of a transfer that both have agreed on. After Unsupported the connection can still be
    /// used; after any other Error it cannot. For a transfer that runs together with others, the client gives `start`.
    Outcome exchange(Transfer transfer, CommonStart* start = nullptr);

    [[nodiscard]] const std::optional<Interface>& network_interface() const { return interface_; }
    [[nodiscard]] const InterfaceDevice& device() const { return device_; }

private:
    struct Readings;
    [[nodiscard]] Readings read_meters() const;
    void set_limits_for(const Transfer& transfer);
    Seconds agree_on_start(const Transfer& transfer, CommonStart* start);
    template <class Work>
    Outcome metered(bool sends, Work work);

    Connection& connection_;
    Role role_;
    SysfsStandIn sysfs_;
    std::optional<Interface> interface_;
    InterfaceDevice device_;
};

/// The machine's busy time is sampled at clock ticks. Nothing if too few back it, or if they missed work that the
/// thread's own exact clock saw.
std::optional<double> trusted_system_cpu_s(Seconds system, Seconds thread);

/// How many CPUs other work keeps busy, watched for a fifth of a second.
std::optional<double> measure_busy_cpus();

}  // namespace slotbench::net
