#include "report/escaping.hpp"

#include "slotbench/base/text.hpp"

namespace slotbench::report {
namespace {

bool is_one_of(char c, std::string_view characters) {
    return characters.find(c) != std::string_view::npos;
}

std::string entity_for(char c) {
    return c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "&#39;";
}

}  // namespace

std::string escape_markup(std::string_view text) {
    std::string safe;
    for (const char c : printable(text)) {
        is_one_of(c, "&<>\"'") ? safe += entity_for(c) : safe += c;
    }
    return safe;
}

std::string escape_markdown(std::string_view text) {
    std::string safe;
    for (const char c : printable(text)) {
        safe += is_one_of(c, "\\`*_[]|~#$^") ? "\\" : "";
        is_one_of(c, "&<>") ? safe += entity_for(c) : safe += c;
    }
    return safe;
}

std::string escape_csv(std::string_view text) {
    std::string safe;
    bool starts_cell = true;
    for (const char c : printable(text)) {
        safe += starts_cell && is_one_of(c, "=+-@") ? "'" : c == '"' ? "\"" : "";
        safe += c;
        // Where the decimal mark is a comma, spreadsheets split at semicolons, even between quotes.
        starts_cell = c == ';' || (starts_cell && is_one_of(c, " \""));
    }
    return safe.find_first_of(",;\"") == std::string::npos ? safe : '"' + safe + '"';
}

std::string escape_prometheus(std::string_view text) {
    std::string safe;
    for (const char c : printable(text)) {
        safe += is_one_of(c, "\\\"") ? "\\" : "";
        safe += c;
    }
    return safe;
}

}  // namespace slotbench::report
