add_library(vclcheck_protocol STATIC device_id.cpp target.cpp wire.cpp)
target_link_libraries(vclcheck_protocol PUBLIC vclcheck_options)
vclcheck_offer_headers(vclcheck_protocol PUBLIC protocol)
# The recorder of OpenCL calls is a shared object.
set_target_properties(vclcheck_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)
