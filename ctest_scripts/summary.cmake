# Included by CTestCustom.cmake: prints the table of each device after the last test.
# discover.cmake sets the variables, which keeps paths out of a command that CTest splits.
set(vclcheck_summary [[sh -c 'test ! -d "$VCLCHECK_CTEST_FOLDER" || exec "$VCLCHECK_CTEST_PROGRAM" ctest summary --out "$VCLCHECK_CTEST_FOLDER"']])
list(APPEND CTEST_CUSTOM_POST_TEST "${vclcheck_summary}")
list(REMOVE_DUPLICATES CTEST_CUSTOM_POST_TEST)
