cairn_add_library(cairn_fine_tuning)
target_link_libraries(cairn_fine_tuning PUBLIC cairn_analysis PRIVATE Qt6::Core)
