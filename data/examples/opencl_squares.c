/* Squares some numbers with OpenCL, on a GPU if there is one, and checks the answer. */
#define CL_TARGET_OPENCL_VERSION 100
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int status, const char* step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d while %s\n", status, step);
  exit(1);
}

int main(void) {
  /* The driver compiles this text when the program runs, for whichever device it finds. */
  const char* source =
      "__kernel void square(__global int* x) { int i = get_global_id(0); x[i] = i * i; }";
  cl_platform_id platforms[8];
  cl_uint count = 0, p;
  cl_device_id device = 0;
  cl_int status, squares[1024];
  size_t n = 1024, i, wrong = 0;
  char name[256];

  check(clGetPlatformIDs(8, platforms, &count), "looking for a driver");
  for (p = 0; p < count && p < 8 && !device; p++)
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_GPU, 1, &device, 0);
  if (!device)
    check(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, 0), "looking for a device");
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, 0), "naming the device");
  printf("OpenCL device: %s\n", name);

  cl_context context = clCreateContext(0, 1, &device, 0, 0, &status);
  check(status, "opening the device");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, 0);
  cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
  check(clBuildProgram(program, 1, &device, "", 0, 0), "compiling the kernel");
  cl_kernel kernel = clCreateKernel(program, "square", 0);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof squares, 0, 0);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "passing the buffer");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, 0, &n, 0, 0, 0, 0), "starting the kernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof squares, squares, 0, 0, 0),
        "reading back");

  for (i = 0; i < n; i++) wrong += squares[i] != (cl_int)(i * i);
  printf("%s: %d of %d squares are right\n", wrong ? "FAILED" : "PASSED", (int)(n - wrong), (int)n);
  return wrong != 0;
}
