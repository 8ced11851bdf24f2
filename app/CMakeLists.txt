find_package(CLI11 REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cairn-cli ${commands})
target_link_libraries(cairn-cli PRIVATE cairn_lesson cairn_export cairn_fine_tuning CLI11::CLI11)
cairn_load_engine_late(cairn-cli)

add_executable(cairn window/main.cpp)
target_link_libraries(cairn PRIVATE cairn_widgets)
cairn_load_engine_late(cairn)
