# In the order that assets.hpp expects.
set(report_assets chart.css chart-dark.css page.css page-dark.css tips.js save.js)
list(TRANSFORM report_assets PREPEND ${CMAKE_CURRENT_LIST_DIR}/assets/)
slotbench_embed_text(slotbench_core report_assets.inc ${report_assets})
target_include_directories(slotbench_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
