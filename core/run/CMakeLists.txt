find_package(PkgConfig REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

cairn_add_library(cairn_run)
target_link_libraries(cairn_run PUBLIC cairn_train cairn_data cairn_checkpoint PRIVATE PkgConfig::TOML)
