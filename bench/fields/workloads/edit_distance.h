// Dynamic programming: Levenshtein's distance, one pair of words and one local row for each thread.

enum { WORD = 32 };

#if DEVICE_CODE
__global__ void edit_distance(GLOBAL int* out, GLOBAL const char* words, GLOBAL const char* query,
                              int n) {
  int i = GLOBAL_X;
  if (i >= n)
    return;
  int row[WORD + 1];
  for (int k = 0; k <= WORD; ++k)
    row[k] = k;
  for (int j = 0; j < WORD; ++j) {
    char letter = words[i * WORD + j];
    int diagonal = row[0];
    row[0] = j + 1;
    for (int k = 1; k <= WORD; ++k) {
      int best = min(min(row[k], row[k - 1]) + 1, diagonal + (letter != query[k - 1]));
      diagonal = row[k];
      row[k] = best;
    }
  }
  out[i] = row[WORD];
}
#endif

#if HOST_CODE
WORKLOAD(edit_distance) {
  const int n = 50021;
  const auto words = bench.random<char>(n * WORD, 'a', 'e'),
             query = bench.random<char>(WORD, 'a', 'e');
  const auto d_words = bench.input(words), d_query = bench.input(query);
  const auto d_out = bench.output<int>(n);
  bench.time(
      [&] { LAUNCH(edit_distance, blocks(n, 128), 128, d_out.ptr, d_words.ptr, d_query.ptr, n); });
  const auto out = bench.read(d_out);
  bench.sample(n, 2000, [&](int i) {
    int cost[WORD + 1][WORD + 1];
    for (int j = 0; j <= WORD; ++j)
      for (int k = 0; k <= WORD; ++k)
        cost[j][k] =
            j == 0 || k == 0
                ? j + k
                : std::min({cost[j - 1][k] + 1, cost[j][k - 1] + 1,
                            cost[j - 1][k - 1] + (words[i * WORD + j - 1] != query[k - 1])});
    bench.expect_equal(out[i], cost[WORD][WORD]);
  });
}
#endif
