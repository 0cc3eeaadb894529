// Regions with unmapped pages on both sides, from the driver's virtual memory calls.
#include "gpu.cuh"

#include <cuda.h>

namespace wc_gpu {
namespace {

struct Driver {
  decltype(&cuMemGetAllocationGranularity) granularity;
  decltype(&cuMemAddressReserve) reserve;
  decltype(&cuMemAddressFree) unreserve;
  decltype(&cuMemCreate) create;
  decltype(&cuMemRelease) release;
  decltype(&cuMemMap) map;
  decltype(&cuMemUnmap) unmap;
  decltype(&cuMemSetAccess) set_access;
} driver;

CUmemAllocationProp properties;
size_t page;
bool plain_memory;

// The driver's codes and the runtime's agree on every error that these calls give.
wc_cuda_error back(CUdeviceptr address, size_t bytes) {
  CUmemGenericAllocationHandle memory = 0;
  WC_TRY(driver.create(&memory, bytes, &properties, 0));
  const CUresult mapped = driver.map(address, bytes, 0, memory, 0);
  WC_TRY(driver.release(memory)); // the mapping keeps it alive
  WC_TRY(mapped);
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const CUresult allowed = driver.set_access(address, bytes, &access, 1);
  if (allowed != CUDA_SUCCESS)
    WC_TRY(driver.unmap(address, bytes));
  return allowed;
}

} // namespace

wc_cuda_error open_memory(int device, bool plain) {
  plain_memory = plain;
  WC_TRY(look_up("cuMemGetAllocationGranularity", driver.granularity));
  WC_TRY(look_up("cuMemAddressReserve", driver.reserve));
  WC_TRY(look_up("cuMemAddressFree", driver.unreserve));
  WC_TRY(look_up("cuMemCreate", driver.create));
  WC_TRY(look_up("cuMemRelease", driver.release));
  WC_TRY(look_up("cuMemMap", driver.map));
  WC_TRY(look_up("cuMemUnmap", driver.unmap));
  WC_TRY(look_up("cuMemSetAccess", driver.set_access));
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  return driver.granularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
}

wc_cuda_error map(wc_region *region, size_t bytes) {
  if (plain_memory) {
    region->bytes = bytes;
    const cudaError_t error = cudaMalloc(&region->base, bytes ? bytes : 1);
    cudaGetLastError(); // or the next launch would report it again
    return error;
  }
  region->bytes = (bytes ? (bytes + page - 1) / page : 1) * page;
  CUdeviceptr reserved = 0;
  WC_TRY(driver.reserve(&reserved, region->bytes + 2 * page, page, 0, 0));
  const wc_cuda_error error = back(reserved + page, region->bytes);
  if (error)
    WC_TRY(driver.unreserve(reserved, region->bytes + 2 * page));
  region->base = reinterpret_cast<uint8_t *>(reserved + page);
  return error;
}

wc_cuda_error unmap(const wc_region *region) {
  if (plain_memory)
    return cudaFree(region->base);
  const auto address = reinterpret_cast<CUdeviceptr>(region->base);
  WC_TRY(driver.unmap(address, region->bytes));
  return driver.unreserve(address - page, region->bytes + 2 * page);
}

} // namespace wc_gpu
