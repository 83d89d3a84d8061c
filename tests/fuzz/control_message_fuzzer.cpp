#include <cstdlib>

#include "slotbench/net/link_end.hpp"
#include "slotbench/net/points.hpp"

namespace {

using namespace slotbench::net;

void check_transfer(const ControlMessage& message) {
    const auto transfer = transfer_from(message);
    if (transfer.size_bytes > max_message_bytes || transfer.duration > max_duration ||
        transfer_from(message_of(transfer)) != transfer) {
        std::abort();
    }
}

/// Whatever account a server gives, the client must refuse it or make a point of it.
void check_outcome(const ControlMessage& message) {
    const auto outcome = outcome_from(message);
    const Measurement measurement{.client = {{.payload_bytes = outcome.tally.payload_bytes}}, .server = outcome};
    check_accounts(measurement);
    if (!(point_of(measurement).value >= 0)) {
        std::abort();
    }
}

void check_welcome(const ControlMessage& message) {
    const auto facts = server_facts_from(message);
    if (server_facts_from(welcome_with(facts)) != facts) {
        std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const auto message = ControlMessage::parse({reinterpret_cast<const char*>(data), size});
        if (message.encode().size() != size || ControlMessage::parse(message.encode()) != message) {
            std::abort();
        }
        if (message.verb() == "welcome") {
            check_welcome(message);
        } else {
            message.verb() == "outcome" ? check_outcome(message) : check_transfer(message);
        }
    } catch (const ProtocolError&) {
        return 0;
    }
    return 0;
}
