find_package(PkgConfig REQUIRED)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)

cairn_add_library(cairn_lesson)
target_link_libraries(cairn_lesson PUBLIC cairn_analysis PRIVATE Qt6::Core PkgConfig::MUPARSER)

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB lessons CONFIGURE_DEPENDS "${resources}/lessons/*.toml" "${resources}/lessons/files/*.pt")
qt_add_resources(cairn_lesson lessons PREFIX / BASE "${resources}" FILES ${lessons})
