cairn_add_library(cairn_export)
target_link_libraries(cairn_export PUBLIC cairn_analysis PRIVATE Qt6::Core)

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB scripts CONFIGURE_DEPENDS "${resources}/export/*.py")
qt_add_resources(cairn_export export_scripts PREFIX / BASE "${resources}" FILES ${scripts})
