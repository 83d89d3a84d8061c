#pragma once

#include "slotbench/net/connection.hpp"
#include "slotbench/net/transfer.hpp"

// The two ends of net-stream and of net-round-trip. Each returns with the connection ready for a control message.

namespace slotbench::net {

/// One blocking send for each message, until the receiver says stop.
Tally send_stream(Connection& connection, const Transfer& transfer);
Tally receive_stream(Connection& connection, const Transfer& transfer);

/// A sample is the median, in ns, of the round trips in one interval.
Tally ask_round_trips(Connection& connection, const Transfer& transfer);
Tally answer_round_trips(Connection& connection, const Transfer& transfer);

}  // namespace slotbench::net
