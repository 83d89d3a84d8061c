#pragma once

#include <map>
#include <string>
#include <vector>

namespace posing {

/// What a test asked for, as `key=value|key=value`. The keys are described in tests/cli/posing.py.
class Settings {
public:
    explicit Settings(const std::string& text);

    [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }
    /// These end the process if the key is missing.
    [[nodiscard]] const std::string& text(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key) const;
    /// A table of whole numbers, written `1,2/3,4`.
    [[nodiscard]] std::vector<std::vector<unsigned>> rows(const std::string& key) const;

private:
    std::map<std::string, std::string> values_;
};

/// One for each line of POSED_GPUS.
const std::vector<Settings>& posed_gpus();

/// From POSED_FAULT.
const Settings& fault_settings();

/// Tells the test of an event, on stderr, where it falls in order among the program's own progress lines.
void note(const std::string& event);

/// Tells the test that the program did what no real driver would forgive.
void complain(const std::string& misuse);

}  // namespace posing
