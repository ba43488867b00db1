# Heddle as its users get it: installed, packed, or fetched by their own build.

heddle_command_tests(install)
heddle_long_tests(install.packages install.fetch_content)
set_tests_properties(install.fetch_content PROPERTIES TIMEOUT 3600)
