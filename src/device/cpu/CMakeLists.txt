heddle_room(device_cpu USES heddle_checker Boost::headers ${BOOST_CONTEXT_LIBRARY})
