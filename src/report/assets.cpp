#include "slotbench/report/assets.hpp"

#include <array>

namespace slotbench::report {
namespace {

constexpr std::array<std::string_view, 3> embedded_assets{
#include "report_assets.inc"
};

}  // namespace

std::string_view chart_css() {
    return embedded_assets[0];
}

std::string_view page_css() {
    return embedded_assets[1];
}

std::string_view tips_script() {
    return embedded_assets[2];
}

}  // namespace slotbench::report
