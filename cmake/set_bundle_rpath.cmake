# Run by CPack for the portable tarball. conda-forge's compiler adds its own folder to the search path of the binary,
# which must look in the bundle alone.
execute_process(COMMAND "${CPACK_PATCHELF}" --force-rpath --set-rpath "$ORIGIN/../lib/jobdoc"
                        "${CPACK_TEMPORARY_DIRECTORY}/bin/jobdoc" COMMAND_ERROR_IS_FATAL ANY)
