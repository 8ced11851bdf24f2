cairn_add_library(cairn_test_support)
target_link_libraries(cairn_test_support PUBLIC cairn_lesson cairn_export cairn_fine_tuning Qt6::Test)
set_property(SOURCE fixtures.cpp PROPERTY COMPILE_DEFINITIONS
    CAIRN_SOURCE="${PROJECT_SOURCE_DIR}" CAIRN_SAMPLES="${CAIRN_SAMPLES}")
