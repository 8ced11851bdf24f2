# CPack reads this once for each kind of package.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "${build};Cairn;programs;/")
if(CPACK_GENERATOR STREQUAL "TXZ")
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build};Cairn;system;/")
endif()
