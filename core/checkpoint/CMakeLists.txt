find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
find_package(nlohmann_json 3.11 REQUIRED)

cairn_add_library(cairn_checkpoint)
target_link_libraries(cairn_checkpoint PUBLIC cairn_platform PRIVATE ZLIB::ZLIB PkgConfig::ISAL nlohmann_json::nlohmann_json)
