/* The models of kernels.cu, with no tolerance set. `fault=N` on the command line plants a fault.
 * -DREAL=float makes them compute in floats, and -DELEMENT=double with types=f64 checks doubles. */
#include <tgmath.h>

#ifndef REAL
#define REAL double
#endif
#ifndef ELEMENT
#define ELEMENT float
#endif

/* A parameter that only the kernel reads. */
#define UNUSED __attribute__((unused))

typedef REAL real;
typedef ELEMENT element;

// warpcheck: call sum<<<1, 32, 0, stream>>>(x, out, n, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0
void sum_ref(int n, UNUSED int order, UNUSED int fault, const element x[n], element out[1]) {
  real total = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  *out = (element)total;
}

// warpcheck: call dot<<<1, 32, 0, stream>>>(x, y, out, n, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0
void dot_ref(int n, UNUSED int order, UNUSED int fault, const element x[n], const element y[n],
             element out[1]) {
  real total = 0;
  for (int i = 0; i < n; i++)
    total += (real)x[i] * y[i];
  *out = (element)total;
}

// warpcheck: call softmax<<<rows, 32, 0, stream>>>(x, out, cols, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0 rows=1..3
void softmax_ref(int rows, int cols, UNUSED int order, UNUSED int fault,
                 const element x[rows][cols], element out[rows][cols]) {
  for (int r = 0; r < rows; r++) {
    real top = -INFINITY, total = 0;
    for (int c = 0; c < cols; c++)
      top = fmax(top, x[r][c]);
    for (int c = 0; c < cols; c++)
      total += exp(x[r][c] - top);
    for (int c = 0; c < cols; c++)
      out[r][c] = (element)(exp(x[r][c] - top) / total);
  }
}

// warpcheck: call layer_norm<<<rows, 32, 0, stream>>>(x, gain, bias, out, cols, eps, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0 rows=1..3 eps=1e-5
void layer_norm_ref(int rows, int cols, UNUSED int order, UNUSED int fault, element eps,
                    const element x[rows][cols], const element gain[cols], const element bias[cols],
                    element out[rows][cols]) {
  for (int r = 0; r < rows; r++) {
    real total = 0, squares = 0;
    for (int c = 0; c < cols; c++)
      total += x[r][c];
    const real mean = total / cols;
    for (int c = 0; c < cols; c++)
      squares += (x[r][c] - mean) * (x[r][c] - mean);
    for (int c = 0; c < cols; c++)
      out[r][c] = (element)((x[r][c] - mean) / sqrt(squares / cols + eps) * gain[c] + bias[c]);
  }
}

// warpcheck: call rms_norm<<<rows, 32, 0, stream>>>(x, gain, out, cols, eps, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0 rows=1..3 eps=1e-5
void rms_norm_ref(int rows, int cols, UNUSED int order, UNUSED int fault, element eps,
                  const element x[rows][cols], const element gain[cols], element out[rows][cols]) {
  for (int r = 0; r < rows; r++) {
    real squares = 0;
    for (int c = 0; c < cols; c++)
      squares += (real)x[r][c] * x[r][c];
    for (int c = 0; c < cols; c++)
      out[r][c] = (element)(x[r][c] / sqrt(squares / cols + eps) * gain[c]);
  }
}

// warpcheck: call gelu<<<1, 32, 0, stream>>>(in, out, n, order)
// warpcheck: types=f32,f16,bf16 order=0..3
void gelu_ref(int n, UNUSED int order, const element in[n], element out[n]) {
  for (int i = 0; i < n; i++) {
    const real x = in[i];
    out[i] =
        (element)(x / 2 * (1 + tanh((real)0.7978845608028654 * (x + (real)0.044715 * x * x * x))));
  }
}

// warpcheck: call prefix_sum<<<1, 32, 0, stream>>>(x, out, n, order, fault)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0
void prefix_sum_ref(int n, UNUSED int order, UNUSED int fault, const element x[n], element out[n]) {
  real total = 0;
  for (int i = 0; i < n; i++)
    out[i] = (element)(total += x[i]);
}

// warpcheck: call product<<<1, 32, 0, stream>>>(a, b, c, m, n, k, order, fault, false)
// warpcheck: types=f32,f16,bf16 order=0..3 fault=0 m=1..3 n=1..3
void product_ref(int m, int n, int k, UNUSED int order, UNUSED int fault, const element a[m][k],
                 const element b[k][n], element c[m][n]) {
  for (int row = 0; row < m; row++)
    for (int col = 0; col < n; col++) {
      real total = 0;
      for (int i = 0; i < k; i++)
        total += (real)a[row][i] * b[i][col];
      c[row][col] = (element)total;
    }
}

// warpcheck: call product<<<1, 32, 0, stream>>>(a, b, c, m, n, k, order, fault, true)
// warpcheck: types=tf32 order=0..3 fault=0 m=1..3 n=1..3
void cut_product_ref(int m, int n, int k, UNUSED int order, UNUSED int fault, const element a[m][k],
                     const element b[k][n], element c[m][n]) {
  product_ref(m, n, k, order, fault, a, b, c);
}

// warpcheck: call multiply_add<<<1, 32, 0, stream>>>(x, y, z, out, n)
// warpcheck: types=f16,bf16 precision=T
void multiply_add_ref(int n, const element x[n], const element y[n], const element z[n],
                      element out[n]) {
  for (int i = 0; i < n; i++)
    out[i] = (element)((real)x[i] * y[i] + z[i]);
}
