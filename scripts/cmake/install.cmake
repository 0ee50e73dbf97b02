# cmake --install, the package that find_package(beadwork) reads, and cpack's .deb.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/beadwork)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/beadwork)

install(TARGETS beadwork)
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/beadwork/examples)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN *.in EXCLUDE)
install(FILES LICENSE NOTICE CITATION.cff DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
configure_file(docs/beadwork.1.in beadwork.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/beadwork.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/completion.bash RENAME beadwork
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

list(TRANSFORM beadwork_modules PREPEND beadwork_ OUTPUT_VARIABLE libraries)
add_library(beadwork_library INTERFACE)
target_link_libraries(beadwork_library INTERFACE ${libraries})
set_target_properties(beadwork_library PROPERTIES EXPORT_NAME beadwork)
install(TARGETS beadwork_library ${libraries} EXPORT beadwork
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/beadwork)
install(DIRECTORY lib/ ${PROJECT_BINARY_DIR}/generated/ DESTINATION ${header_folder}/lib
        FILES_MATCHING PATTERN *.hpp PATTERN page EXCLUDE
        # These wrap a library that users of Beadwork need no headers for.
        REGEX "/(device/opencl|store/(hdf5|layout|reader|writer))\\.hpp$" EXCLUDE)
install(FILES kernels/interface.h DESTINATION ${header_folder}/kernels)
install(EXPORT beadwork NAMESPACE beadwork:: FILE targets.cmake DESTINATION ${package_folder})

configure_file(${CMAKE_CURRENT_LIST_DIR}/beadwork-config.cmake.in package/beadwork-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/beadwork-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Beadwork authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Computes energies and structure of quantum particles at finite temperature,\n"
    "from a short config with the potential written as a formula.")
string(REPLACE ";" "" CPACK_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Shared libraries are read off the program. A driver is loaded at run time, so it is named here.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
# The -dev packages are what find_package(beadwork) needs.
set(suggested hdf5-tools python3-h5py libboost-program-options-dev libfmt-dev
              libhdf5-dev nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers)
if(BEADWORK_WITH_MPI)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", openmpi-bin")
  list(APPEND suggested libopenmpi-dev)
endif()
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
