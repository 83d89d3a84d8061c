#pragma once

#include <array>
#include <string_view>

namespace slotbench::report {

/// The files of src/report/assets, which are built into the program.
inline constexpr std::array<std::string_view, 6> embedded_assets{
#include "report_assets.inc"
};
inline constexpr auto chart_css = embedded_assets[0];
inline constexpr auto dark_chart_css = embedded_assets[1];
inline constexpr auto page_css = embedded_assets[2];
inline constexpr auto dark_page_css = embedded_assets[3];
inline constexpr auto tips_script = embedded_assets[4];
inline constexpr auto save_script = embedded_assets[5];

}  // namespace slotbench::report
