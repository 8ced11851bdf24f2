cairn_add_library(cairn_base)
target_link_libraries(cairn_base PUBLIC Threads::Threads)
