file(GLOB_RECURSE published_results CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/results/published/*.json)
slotbench_embed_text(slotbench_core published_results.inc ${published_results})
