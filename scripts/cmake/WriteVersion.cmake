# Run by the build with -DSOURCE, -DVERSION and -DOUTPUT.
set(COMMIT "")
if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
        OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
# `git archive` writes the commit into this line (see .gitattributes).
set(archived "$Format:%H$")
if(NOT COMMIT AND archived MATCHES "^[0-9a-f]+$")
    string(SUBSTRING ${archived} 0 12 COMMIT)
endif()
configure_file(${SOURCE}/src/base/version.cpp.in ${OUTPUT} @ONLY)
