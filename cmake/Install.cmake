include(GNUInstallDirs)

# The program writes these from its own definitions, so they cannot fall behind it.
function(install_output_of arguments folder name)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${file} COMMAND gpujob ${arguments} -o ${file} DEPENDS gpujob VERBATIM)
  add_custom_target(generate_${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

install(TARGETS gpujob)
install_output_of("man" ${CMAKE_INSTALL_MANDIR}/man1 gpujob.1)
install_output_of("sites;schema" ${CMAKE_INSTALL_DATADIR}/gpujob site.schema.json)
install(FILES data/completion/bash RENAME gpujob
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES data/completion/zsh RENAME _gpujob DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES packaging/modulefile RENAME ${PROJECT_VERSION}
        DESTINATION ${CMAKE_INSTALL_DATADIR}/modulefiles/gpujob)
install(FILES README.md ARCHITECTURE.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gpujob project")
set(CPACK_PACKAGE_FILE_NAME gpujob-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, openssh-client")
if(NOT GPUJOB_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
