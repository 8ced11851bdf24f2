cairn_add_library(cairn_analysis)
target_link_libraries(cairn_analysis PUBLIC cairn_run PRIVATE Qt6::Core LibTorch)
target_compile_options(cairn_analysis PRIVATE -fopenmp-simd)

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB scripts CONFIGURE_DEPENDS "${resources}/export/*.py")
qt_add_resources(cairn_analysis export_scripts PREFIX / BASE "${resources}" FILES ${scripts})
