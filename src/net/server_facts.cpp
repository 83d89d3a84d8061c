#include "slotbench/net/server_facts.hpp"

#include <limits>

namespace slotbench::net {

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
