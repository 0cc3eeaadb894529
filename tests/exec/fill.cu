// It has room for 32 elements. With -DWITH_MAIN it is a whole program.
__global__ void set_to_one(int *data) { data[threadIdx.x] = 1; }

int fill(int n) {
  int *data = nullptr;
  cudaMalloc(&data, 32 * sizeof(int));
  set_to_one<<<1, n>>>(data);
  return cudaFree(data);
}

#ifdef WITH_MAIN
int main() { return fill(32); }
#endif
