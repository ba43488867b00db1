"""What cannot run on a device is an error at the user's line."""

import unittest

from programs import Native
from workspace import HEDDLE


class Diagnostics(Native):
    def errors(self, body, before="", flags=()):
        self.program(body, before)
        errors = self.refuse(HEDDLE, "cc", "a.cpp", *flags)
        self.assertNotRegex(errors, "internal error|Stack dump")
        self.assertFalse((self.folder / "a.out").exists())
        return errors

    def test_throwing_comes_with_the_chain_of_calls(self):
        errors = self.errors(
            "heddle::forall(4, [=](int i) { out[i] = outer(i); });",
            """
            int inner(int i) { if (i > 2) throw 1; return i; }
            int outer(int i) { return inner(i) + 1; }
            """,
        )
        chain = [self.at("throw 1"), "exception", self.at("return inner"), self.at("forall")]
        self.assertRegex(errors, "(?s)" + ".*".join(chain))

    def test_the_hosts_services_are_named(self):
        cases = {
            'std::cout << "x"': "cout|ostream|stream",
            'std::fopen("x", "r")': "fopen",
            "missing(i)": "missing",
            "++counter": "counter",
            "std::vector<int>(i).at(9)": "exception",
            "(void)heddle::Buffer<int>(i)": "heddle::",
        }
        for expression, name in cases.items():
            with self.subTest(expression):
                errors = self.errors(
                    f"heddle::forall(4, [=](int i) {{ {expression}; }});",
                    "#include <iostream>\nint missing(int);\nint counter;",
                )
                self.assertRegex(errors, f"{self.at('forall')}.*({name})")

    def test_captures_that_stay_on_the_host_are_named(self):
        cases = {
            "&total": "capture 'total' by reference",
            "&": "capture 'total' by reference",
            "total, buffer": r"capture 'buffer'.*take its view\(\)",
            "total, list": "capture 'list'.*vector",
            "total, function": "capture 'function'.*address of a function",
        }
        for captures, message in cases.items():
            with self.subTest(captures):
                errors = self.errors(f"""
                    int total = 0, (*function)(int) = nullptr;
                    std::vector<int> list;
                    heddle::forall(4, [{captures}](int i) {{ return total + i; }});""")
                self.assertRegex(errors, f"{self.at('forall')}.*error.*{message}")

    def test_a_captured_this_is_refused(self):
        errors = self.errors(
            "Model().run();",
            "struct Model { int n; void run() { heddle::forall(4, [this](int) { return n; }); } };",
        )
        self.assertRegex(errors, f"{self.at('[this]')}.*cannot capture 'this'")

    def test_writing_to_a_copy_names_the_variable_and_the_capture(self):
        for mutable in ("", "mutable"):
            for write in ("total += i", "point.x = i"):
                with self.subTest(write, mutable=mutable):
                    errors = self.errors(f"""
                        int total = 0;
                        struct Point {{ int x; }} point{{}};
                        heddle::forall(4, [total, point](int i) {mutable} {{
                          {write};
                        }});""")
                    self.assertRegex(errors, f"{self.at(write)}.*error")
                    note = f"{self.at('forall')}.*'{write[:5]}' is captured by value"
                    self.assertRegex(errors, note)

    def test_an_element_that_owns_memory_is_named(self):
        errors = self.errors(
            "heddle::Buffer<Owner> owners(1);",
            "#include <set>\nstruct Owner { std::set<int> members; };",
        )
        self.assertRegex(errors, "Owner.*cannot own anything")

    def test_wide_floats_are_refused_at_their_line(self):
        for name in ("__float128", "long double"):
            with self.subTest(name):
                errors = self.errors(f"""
                    heddle::forall(4, [=, x = 0x1p-100](int i) {{
                      out[i] = (1 + static_cast<{name}>(x)) - 1 > 0;
                    }});""")
                self.assertRegex(errors, self.at("static_cast"))

    def test_passes_that_disagree_are_an_error(self):
        shifted = """
            #ifdef __HEDDLE_DEVICE_PASS__
            heddle::forall(4, [=](int i) { out[i] = 1; });
            #endif
            heddle::forall(4, [=](int i) { out[i] = 2; });"""
        self.assertRegex(self.errors(shifted), f"{self.at('= 2')}.*name or lay out")
        errors = self.errors(
            "heddle::forall(4, [=, pair = Pair()](int i) { out[i] = pair.b; });",
            "struct Pair {\n#ifdef __HEDDLE_DEVICE_PASS__\nint a;\n#endif\nint b; };",
        )
        self.assertRegex(errors, f"{self.at('forall')}.*name or lay out")

    def test_a_deprecated_conversion_warns_once(self):
        self.program(
            "heddle::forall(4, [=](int i) { int value = Old(); out[i] = value; });",
            "struct Old { [[deprecated]] operator int() const { return 1; } };",
        )
        for flags in (
            [],
            ["-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=sm_90"],
        ):
            messages = self.cc("a.cpp", *flags).stderr
            self.assertEqual(messages.count("warning:"), 1, messages)
            self.assertRegex(messages, f"{self.at('forall')}.*deprecated")

    def test_ordinary_mistakes_are_ordinary_errors(self):
        errors = self.errors(
            "heddle::forall(4, [=](int i) { out[i] = first(); });",
            "int& first() { static int table[2]; return table; }",
        )
        self.assertRegex(errors, f"{self.at('return table')}.*error")
        errors = self.errors("int size = 3;\nheddle::Buffer<size> wrong(1);")
        self.assertRegex(errors, f"{self.at('wrong')}.*must be a type")
        errors = self.errors("heddle::forall(4, [](int y, int x) {});")
        self.assertRegex(errors, f"(?s)one integer for each axis.*{self.at('forall')}")
        errors = self.errors("heddle::forall(4, work);", "void work(int) {}")
        self.assertRegex(errors, f"(?s)call it from a lambda.*{self.at('forall')}")

    def test_a_kernel_defined_in_two_files_names_both(self):
        self.write("a.cu", "__global__ void twice() {}\nint main() {}")
        self.write("b.cu", "\n__global__ void twice() {}")
        errors = self.refuse(HEDDLE, "cc", "a.cu", "b.cu")
        self.assertRegex(errors, r"(?s)twice.*a\.cu:1.*b\.cu:2")


if __name__ == "__main__":
    unittest.main()
