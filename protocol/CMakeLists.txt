add_library(vclcheck_protocol STATIC device_id.cpp wire.cpp)
target_link_libraries(vclcheck_protocol PUBLIC vclcheck_options)
