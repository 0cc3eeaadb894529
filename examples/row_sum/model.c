// warpcheck: call row_sum<<<rows, 64, 0, stream>>>(in, out, cols)
void row_sum_ref(int rows, int cols, const float in[rows][cols], float out[rows]) {
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int c = 0; c < cols; c++)
      sum += in[r][c];
    out[r] = (float)sum;
  }
}
