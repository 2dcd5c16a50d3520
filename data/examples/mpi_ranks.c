/* Each rank says where it runs, and which GPUs it can see. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  char node[MPI_MAX_PROCESSOR_NAME] = "";
  const char* gpus = getenv("CUDA_VISIBLE_DEVICES");
  int rank, ranks, length;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Get_processor_name(node, &length);

  /* To a CUDA program, the first of them is device 0. */
  printf("rank %d of %d on %s sees GPU %s\n", rank, ranks, node, gpus ? gpus : "(not set)");
  MPI_Finalize();
  return 0;
}
