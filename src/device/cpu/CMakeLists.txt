heddle_room(device_cpu USES heddle_checker Boost::context)
