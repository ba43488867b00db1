// A kernel that is compiled while the program runs: it tabulates the formula on the command line.
#include <cstdio>
#include <heddle/heddle.h>
#include <string>

int main(int count, char** words) try {
  const std::string formula = count > 1 ? words[1] : "x * x + 1";
  const heddle::Kernel<1, void(int, heddle::View<double>)> tabulate(
      "void tabulate(int x, heddle::View<double> values) { values[x] = " + formula + "; }",
      "tabulate");

  heddle::Buffer<double> values(5);
  tabulate(values.indices(), values.view());
  for (const double value : values.to_vector())
    std::printf("%g\n", value);
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
