# Runs after a wheel's files are installed. It copies in the libraries that they need, with their licences, so that the
# wheel needs only the C library. auditwheel does the same, but `pip install` from source would not run it.
cmake_policy(VERSION 3.21)
find_program(patchelf patchelf REQUIRED)
set(library_folder "${CMAKE_INSTALL_PREFIX}/lib")
set(licence_folder "${CMAKE_INSTALL_PREFIX}/licences")

function(patch binary)
  execute_process(COMMAND "${patchelf}" ${ARGN} "${binary}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Copies the copyright file of the Debian package that holds a library, and the licences to which it refers.
function(copy_licence library)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  set(copyright "/usr/share/doc/${package}/copyright")
  if(NOT package OR NOT EXISTS "${copyright}")
    message(WARNING "No licence was found for ${library}. Add it before you pass this wheel on.")
    return()
  endif()
  file(COPY_FILE "${copyright}" "${licence_folder}/${package}")
  file(READ "${copyright}" text)
  file(GLOB licences /usr/share/common-licenses/*)
  foreach(licence IN LISTS licences)
    cmake_path(GET licence FILENAME title)
    if(text MATCHES "(License: |common-licenses/)${title}[^-.]")
      file(COPY_FILE "${licence}" "${licence_folder}/${title}")
    endif()
  endforeach()
endfunction()

file(GLOB_RECURSE binaries "${library_folder}/*.so")
file(GET_RUNTIME_DEPENDENCIES MODULES ${binaries} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld(-|64)" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

# Each copy gets a name of its own, or another package in the process would get it in place of the version that it needs.
set(renames "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  string(REGEX REPLACE "\\.so(\\.|$)" "-opcost.so\\1" own_name "${name}")
  file(COPY_FILE "${library}" "${library_folder}/${own_name}")
  patch("${library_folder}/${own_name}" --set-soname "${own_name}")
  copy_licence("${library}")
  list(APPEND renames --replace-needed "${name}" "${own_name}")
  list(APPEND binaries "${library_folder}/${own_name}")
endforeach()

foreach(binary IN LISTS binaries)
  cmake_path(GET binary PARENT_PATH folder)
  file(RELATIVE_PATH to_libraries "${folder}" "${library_folder}")
  patch("${binary}" ${renames})
  patch("${binary}" --set-rpath "$ORIGIN/${to_libraries}")
endforeach()
