#pragma once

#include <string>

#include "slotbench/base/error.hpp"

namespace slotbench::testing {

/// "2: the message" for work that throws an Error with exit code 2, and "" for work that does not throw.
template <class Work>
std::string refusal_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return std::to_string(static_cast<int>(error.code())) + ": " + error.what();
    }
    return "";
}

}  // namespace slotbench::testing
