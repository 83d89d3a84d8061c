#include "settings.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace posing {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace

Settings::Settings(const std::string& text) {
    for (const auto& field : split(text, '|')) {
        const auto equals = field.find('=');
        values_[field.substr(0, equals)] = field.substr(equals + 1);
    }
}

const std::string& Settings::text(const std::string& key) const {
    if (!has(key)) {
        complain("the test did not set " + key);
        std::abort();
    }
    return values_.at(key);
}

double Settings::number(const std::string& key) const {
    return std::stod(text(key));
}

std::vector<std::vector<unsigned>> Settings::rows(const std::string& key) const {
    std::vector<std::vector<unsigned>> table;
    for (const auto& row : split(text(key), '/')) {
        table.emplace_back();
        for (const auto& cell : split(row, ',')) {
            table.back().push_back(static_cast<unsigned>(std::stoul(cell)));
        }
    }
    return table;
}

const std::vector<Settings>& posed_gpus() {
    static const auto lines = split(variable("POSED_GPUS"), '\n');
    static const std::vector<Settings> gpus(lines.begin(), lines.end());
    return gpus;
}

const Settings& fault_settings() {
    static const Settings settings(variable("POSED_FAULT"));
    return settings;
}

void note(const std::string& event) {
    std::fputs(("posed: " + event + "\n").c_str(), stderr);
}

void complain(const std::string& misuse) {
    note("misuse " + misuse);
}

}  // namespace posing
