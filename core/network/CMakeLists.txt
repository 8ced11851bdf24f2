cairn_add_library(cairn_network)
target_link_libraries(cairn_network PUBLIC cairn_base)

# The known library is embedded without Qt, which the engine-only build lacks.
set(known "${PROJECT_SOURCE_DIR}/resources/known")
file(GLOB_RECURSE known_files CONFIGURE_DEPENDS "${known}/*.py")
add_custom_command(OUTPUT known_files.cpp DEPENDS ${known_files} python/embed_known_files.cmake
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${known}" -DOUT=known_files.cpp -P "${CMAKE_CURRENT_SOURCE_DIR}/python/embed_known_files.cmake")
target_sources(cairn_network PRIVATE known_files.cpp)
