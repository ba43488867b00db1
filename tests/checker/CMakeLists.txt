# A program in bugs/ has one bug, on the lines marked "// BUG: kind", unless FIXED is defined.
heddle_command_tests(checker)
