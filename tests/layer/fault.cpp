#include "fault.hpp"

#include "settings.hpp"

namespace posing {

bool fault_strikes(const std::string& kind, const std::string& event) {
    const auto& fault = fault_settings();
    if (!fault.has("kind") || fault.text("kind") != kind || (fault.has("on") && fault.text("on") != event)) {
        return false;
    }
    static double seen = 0;
    const double since_first = ++seen - fault.number("at");
    if (since_first == 0) {
        note("fault on=" + event);
    }
    return since_first >= 0 && since_first < fault.number("times");
}

}  // namespace posing
