find_package(Qt6 REQUIRED COMPONENTS PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)

cairn_add_library(cairn_widgets)
set_target_properties(cairn_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(cairn_widgets
    PUBLIC cairn_lesson cairn_export cairn_fine_tuning Qt6::Widgets
    PRIVATE Qt6::PrintSupport Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

file(GLOB_RECURSE manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/docs/*.png")
qt_add_resources(cairn_widgets window PREFIX / BASE "${PROJECT_SOURCE_DIR}"
    FILES "${PROJECT_SOURCE_DIR}/resources/icons/cairn.svg" "${PROJECT_SOURCE_DIR}/data/listings.toml" ${manual})
