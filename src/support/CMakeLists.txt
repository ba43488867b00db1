heddle_room(support USES fmt::fmt-header-only tl::expected Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(heddle_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
