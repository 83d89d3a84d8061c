#pragma once

#include <array>
#include <string_view>

namespace slotbench::report {

/// The files of src/report/assets, which are built into the program.
inline constexpr std::array<std::string_view, 3> embedded_assets{
#include "report_assets.inc"
};
inline constexpr auto chart_css = embedded_assets[0];
inline constexpr auto page_css = embedded_assets[1];
inline constexpr auto page_script = embedded_assets[2];

}  // namespace slotbench::report
