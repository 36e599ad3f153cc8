file(GLOB pairs CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/pairs/*.cpp)
target_sources(test_simulator PRIVATE ${pairs})
