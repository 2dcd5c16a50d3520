# Each entry's figures are in NAME.jsonl, in the format of docs/results-format.md.
references:
  - name: h100
    about: An idle NVIDIA H100 80GB HBM3, measured with every test but tensor and tensor-burn.
    source: the gpujob project's own run of --suite all
  - name: lumc-titan-xp
    published: true
    about: >-
      NVIDIA's UnifiedMemoryPerf sample on a TITAN Xp at LUMC, each figure the mean of 100 runs.
      The unified test has the same columns and sizes, with a kernel of its own.
    source: >-
      the LUMC cluster wiki, "Compiling and running GPU programs", output of 2020-04-14
  - name: k20-peak
    published: true
    about: The published limits of a Tesla K20, which no measurement reaches.
    source: West Virginia University, https://docs.hpc.wvu.edu/text/43.UsingGPUs.html
  - name: p6000-peak
    published: true
    about: The published memory bandwidth of a Quadro P6000, which no measurement reaches.
    source: West Virginia University, https://docs.hpc.wvu.edu/text/43.UsingGPUs.html
