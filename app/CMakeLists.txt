find_package(CLI11 REQUIRED)

add_library(cairn_app STATIC stop_signals.cpp version.cpp)
target_compile_definitions(cairn_app PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_app PUBLIC cairn_lesson Qt6::Core)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cairn-cli ${commands})
target_link_libraries(cairn-cli PRIVATE cairn_app CLI11::CLI11)
cairn_load_libtorch_late(cairn-cli)
