/* Right models of kernels.cu, in the forms of C that people write. */
#include <stdbool.h>
#include <stdint.h>

#define DOUBLED(x) (2 * (x))
#define ARRAY(name, extent) name[restrict(extent)]

typedef const float input;

static float helper_ref(float x) { return DOUBLED(x); }

void twice_ref(int, const float[], float[]);

// warpcheck: call twice<<<1, 32, 0, stream>>>(in, out,
//                                             count);
void twice_ref(int count, /* both have that length */ input ARRAY(in, count), float out[count]) {
  for (int i = 0; i < count; i++)
    out[i] = helper_ref(in[i]);
}

void without_stream_ref(int n, const float in[n], float out[n]) { twice_ref(n, in, out); }

// warpcheck: n=34..
void with_stream_ref(int n, const float in[n], float out[n]) { twice_ref(n, in, out); }

/* warpcheck: call axpy<T><<<1, 32, 0, stream>>>(a, x, y, N)
 * warpcheck: types=f32,f16 y.start=input */
void axpy_ref(int N, float a, const float x[N], float y[N]) {
  for (int i = 0; i < N; i++)
    y[i] += a * x[i];
}

// warpcheck: call histogram<<<1, 32, 0, stream>>>(bin, counts, n)
// warpcheck: bins = 1..300, bin = 0..bins-1, counts.start = 0
void histogram_ref(int32_t n, int32_t bins, const int32_t bin[n], unsigned long long counts[bins]) {
  for (int i = 0; i < n; i++)
    counts[bin[i]]++;
}

// warpcheck: call copy_rows<<<1, 32, 0, stream>>>(in, out, rows, cols, stride)
// warpcheck: cols=1..100 stride=cols..cols+40
void rows_ref(int rows, int cols, int stride, const int in[rows][stride], int out[rows][stride]) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++)
      out[r][c] = in[r][c];
}

// warpcheck: call copy_even<T><<<1, 32, 0, stream>>>(in, out, n)
// warpcheck: types=f16,f64
void even_ref(int n, const float in[n], float out[n]) {
  for (int i = 0; i < n; i += 2)
    out[i] = in[i];
}

// warpcheck: call set_signs<<<1, 32, 0, stream>>>(in, mask, n)
void signs_ref(int n, const int in[n], unsigned mask[(n + 31) / 32]) {
  for (int i = 0; i < n; i++)
    mask[i / 32] = (mask[i / 32] & ~(1u << i % 32)) | (unsigned)(in[i] < 0) << i % 32;
}

// warpcheck: call promised<<<1, 1, 0, stream>>>(n, steps, eps, x, flags, out)
// warpcheck: n=8..64:4 steps=1..n eps=0.25 x=0.5..2 tmp.scratch=yes
void promised_ref(int n, int steps, float eps, const float x[n], const bool flags[n], int out[1],
                  int tmp[n]) {
  (void)eps, (void)x, (void)flags;
  *out = *tmp = steps;
}

// warpcheck: call twice<<<1, 32, 0, stream>>>(in, out, n)
// warpcheck: against twice_backward<<<1, 32, 0, stream>>>(in, out, n, -1)
void twins_ref(int n, const float in[n], float out[n]);

// warpcheck: call twice<<<1, 32, 0, stream>>>(in, out, n)
void bare_ref(int n, const float in[n], float out[n]);
