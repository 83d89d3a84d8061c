#pragma once

#include <string>

namespace slotbench::results {

struct Warning {
    std::string code;
    std::string message;

    bool operator==(const Warning&) const = default;
    static void fields(auto& self, auto&& field) {
        field("code", self.code, "A stable name for scripts, in snake_case");
        field("message", self.message, "What was seen and what to do about it");
    }
};

}  // namespace slotbench::results
