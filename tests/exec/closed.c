/* A library under cuBLAS's name, to link against. The loader does not find it. */
int cublasCreate_v2(void **handle);
int cublasCreate_v2(void **handle) { return !handle; }
