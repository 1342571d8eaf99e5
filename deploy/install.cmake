# The component `programs`: both programs, their manual and completions, and the systemd units.
file(RELATIVE_PATH private_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/orkige-testd)

foreach(program orkige-testd orkige_player)
  # The same path in the build tree: CMake would else make room for it with empty entries, which name the
  # working folder.
  set_target_properties(${program} PROPERTIES
    INSTALL_RPATH $ORIGIN/${private_libraries} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(${program} PRIVATE -Wl,-z,relro -Wl,-z,now)
  install(TARGETS ${program} COMPONENT programs)
  install(CODE "
    include([[${CMAKE_CURRENT_LIST_DIR}/install_generated.cmake]])
    set(program [[$<TARGET_FILE:${program}>]])
    install_generated(\"\${program}\" man [[${CMAKE_INSTALL_MANDIR}/man1/${program}.1]])
    install_generated(\"\${program}\" bash [[${CMAKE_INSTALL_DATADIR}/bash-completion/completions/${program}]])
    install_generated(\"\${program}\" zsh [[${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_${program}]])
    install_generated(\"\${program}\" fish [[${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/${program}.fish]])"
    COMPONENT programs)
endforeach()

# systemd looks under lib/ whatever the system calls its folder of libraries.
install(FILES deploy/systemd/orkige-testd.service deploy/systemd/orkige-worker.service
  DESTINATION lib/systemd/system COMPONENT programs)
install(FILES deploy/systemd/users.conf DESTINATION lib/sysusers.d RENAME orkige-testd.conf COMPONENT programs)
install(FILES deploy/systemd/server.toml deploy/systemd/worker.toml
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT programs)
install(PROGRAMS deploy/devices/ssh.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/orkige-testd/devices COMPONENT programs)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
