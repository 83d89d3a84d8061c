#pragma once

#include <string_view>

// The files of src/report/assets, which are built into the program.

namespace slotbench::report {

std::string_view chart_css();
std::string_view page_css();
std::string_view tips_script();

}  // namespace slotbench::report
