#pragma once

#include <string>
#include <utility>

#include "slotbench/results/warning_table.hpp"

namespace slotbench::results {

/// A code of the table, written as a string literal. Any other string fails to compile.
struct WarningCode {
    consteval WarningCode(const char* code) : spec(*find_warning(code)) {}
    WarningSpec spec;
};

struct Warning {
    std::string code;
    std::string message;
    Severity severity = Severity::unknown;

    Warning() = default;
    /// In the table's own words.
    Warning(const WarningCode& known)
        : Warning(known, std::string(known.spec.meaning).append(" ").append(known.spec.remedy)) {}
    Warning(const WarningCode& known, std::string text) : Warning(known, std::move(text), known.spec.severity) {}
    Warning(const WarningCode& known, std::string text, Severity judged)
        : code(known.spec.code), message(std::move(text)), severity(judged) {}

    /// Files of version 1 store no severity.
    void after_reading() {
        if (severity == Severity::unknown) {
            const auto* spec = find_warning(code);
            severity = spec != nullptr ? spec->severity : Severity::warning;
        }
    }

    bool operator==(const Warning&) const = default;
    static void fields(auto& self, auto&& field) {
        field("code", self.code, "A stable name for scripts; `slotbench explain` lists them");
        field("severity", self.severity, "How much it matters");
        field("message", self.message, "What was seen and what to do about it");
    }
};

}  // namespace slotbench::results
