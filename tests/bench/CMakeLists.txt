add_executable(time_opening time_opening.cpp)
target_link_libraries(time_opening PRIVATE cairn_checkpoint)

add_executable(time_splitting time_splitting.cpp)
target_link_libraries(time_splitting PRIVATE cairn_data)

add_executable(time_window time_window.cpp)
target_link_libraries(time_window PRIVATE cairn_widgets Qt6::Test)
cairn_load_engine_late(time_window)
