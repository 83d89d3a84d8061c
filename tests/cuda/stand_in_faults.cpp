#include <cstdio>
#include <cstdlib>
#include <map>

#include "stand_in.hpp"

namespace stand_in {
namespace {

struct CallCounts : std::map<std::string, int> {
    ~CallCounts() {
        for (const auto& [call, count] : *this) {
            if (!setting("STAND_IN_GPUS").empty()) {
                std::fprintf(stderr, "posed: cuda_call name=%s count=%d\n", call.c_str(), count);
            }
        }
    }
};

CallCounts call_counts;

}  // namespace

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool strikes(const char* fault, const std::string& work) {
    const bool named = setting(fault) == work;
    if (named) {
        std::fprintf(stderr, "posed: fault on=%s\n", work.c_str());
    }
    return named;
}

Status fate_of(const std::string& call) {
    const auto count = std::to_string(++call_counts[call]);
    const auto at = setting("STAND_IN_AT");
    if ((!at.empty() && at != count) || !strikes("STAND_IN_FAILS", call)) {
        return Status::success;
    }
    const auto status = setting("STAND_IN_STATUS");
    return status.empty() ? Status::unknown : Status{std::stoi(status)};
}

void require(bool rule_holds, const char* rule) {
    if (!rule_holds) {
        std::fprintf(stderr, "posed: misuse of CUDA: %s\n", rule);
        std::_Exit(98);
    }
}

}  // namespace stand_in
