cairn_add_library(cairn_analysis)
target_link_libraries(cairn_analysis PUBLIC cairn_run cairn_matching PRIVATE Qt6::Core)
target_compile_options(cairn_analysis PRIVATE -fopenmp-simd)

file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/presets/*.py")
qt_add_resources(cairn_analysis presets PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${presets})
