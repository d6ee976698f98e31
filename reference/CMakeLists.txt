file(GLOB sources CONFIGURE_DEPENDS *.cpp algebra/*.cpp cases/*.cpp formula/*.cpp generators/*.cpp judge/*.cpp ops/*.cpp)
add_library(vclcheck_reference STATIC ${sources})
# Operations enter themselves through static objects, to which nothing refers.
target_link_options(vclcheck_reference INTERFACE
  "LINKER:--whole-archive,$<TARGET_FILE:vclcheck_reference>,--no-whole-archive")
vclcheck_group_by_folder(vclcheck_reference ops+algebra reference+cases+generators+judge)
target_link_libraries(vclcheck_reference PUBLIC vclcheck_protocol vclcheck_fast Boost::headers)
# A node may lack the shared fmt. A sanitized build stays where it was made, and compiles faster with it.
if(VCLCHECK_SANITIZE)
  target_link_libraries(vclcheck_reference PUBLIC fmt::fmt)
else()
  target_link_libraries(vclcheck_reference PUBLIC fmt::fmt-header-only)
endif()
target_compile_definitions(vclcheck_reference PUBLIC BOOST_UBLAS_NDEBUG BOOST_UBLAS_MOVE_SEMANTICS
  $<$<BOOL:${VCLCHECK_SOFTWARE_WIDE}>:VCLCHECK_SOFTWARE_WIDE>)
# Generated inputs must have the same bits on machines with and without FMA.
# Its headers draw values too. On x86-64, no other target has FMA to begin with.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(vclcheck_reference PRIVATE -ffp-contract=off)
else()
  target_compile_options(vclcheck_reference PUBLIC -ffp-contract=off)
endif()

# The loops over a formula's rows are vectorised only with these, and no other file needs them.
set_source_files_properties(formula/evaluation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
if(NOT VCLCHECK_SANITIZE)
  set_property(SOURCE formula/evaluation.cpp APPEND PROPERTY COMPILE_OPTIONS -O3)
endif()

add_library(vclcheck_fast STATIC fast/eliminate.cpp fast/multiply.cpp fast/parallel.cpp)
target_link_libraries(vclcheck_fast PUBLIC vclcheck_options Threads::Threads)
vclcheck_offer_headers(vclcheck_fast PUBLIC reference)
target_compile_options(vclcheck_fast PRIVATE -O3)

function(vclcheck_add_tiles name)
  add_library(vclcheck_${name} OBJECT fast/tiles.cpp)
  target_link_libraries(vclcheck_${name} PRIVATE vclcheck_options)
  vclcheck_offer_headers(vclcheck_${name} PRIVATE reference)
  target_compile_definitions(vclcheck_${name} PRIVATE VCLCHECK_TILES=${name})
  target_compile_options(vclcheck_${name} PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_sources(vclcheck_fast PRIVATE $<TARGET_OBJECTS:vclcheck_${name}>)
endfunction()

vclcheck_add_tiles(portable_tiles)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  vclcheck_add_tiles(avx2_tiles -mavx2 -mfma)
  vclcheck_add_tiles(avx512_tiles -mavx512f -mfma)
endif()
