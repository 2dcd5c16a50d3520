# CUDA toolkits for Linux on x86-64, oldest first. A version that is not listed takes the row above it.
# driver: the one the release shipped with. gcc: the newest major version it accepts. cxx: its newest
# C++ dialect. default_sm: what it builds for without -arch.
# Sources: NVIDIA's toolkit release notes, and the CUDA tables of Meson, Spack and CMake. The rows
# before 7.0, and default_sm, are unconfirmed.
toolkits:
  - {cuda: 3.0, driver: 195.36, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 3.1, driver: 256.40, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 3.2, driver: 260.19, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 4.0, driver: 270.40, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 4.1, driver: 285.05, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 4.2, driver: 295.41, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 5.0, driver: 304.54, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 5.5, driver: 319.37, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 6.0, driver: 331.62, gcc: 4, cxx: 3, default_sm: 10}
  - {cuda: 6.5, driver: 340.29, gcc: 4, cxx: 3, default_sm: 20}
  - {cuda: 7.0, driver: 346.46, gcc: 4, cxx: 11, default_sm: 20}
  - {cuda: 7.5, driver: 352.31, gcc: 4, cxx: 11, default_sm: 20}
  - {cuda: 8.0, driver: 367.48, gcc: 5, cxx: 11, default_sm: 20}
  - {cuda: 8.0.61, driver: 375.26, gcc: 5, cxx: 11, default_sm: 20}
  - {cuda: 9.0, driver: 384.81, gcc: 6, cxx: 14, default_sm: 30}
  - {cuda: 9.1, driver: 390.46, gcc: 6, cxx: 14, default_sm: 30}
  - {cuda: 9.2, driver: 396.26, gcc: 7, cxx: 14, default_sm: 30}
  - {cuda: 9.2.148, driver: 396.37, gcc: 7, cxx: 14, default_sm: 30}
  - {cuda: 10.0, driver: 410.48, gcc: 7, cxx: 14, default_sm: 30}
  - {cuda: 10.1, driver: 418.39, gcc: 8, cxx: 14, default_sm: 30}
  - {cuda: 10.2, driver: 440.33, gcc: 8, cxx: 14, default_sm: 30}
  - {cuda: 11.0, driver: 450.51.05, gcc: 9, cxx: 17, default_sm: 52}
  - {cuda: 11.1, driver: 455.23, gcc: 10, cxx: 17, default_sm: 52}
  - {cuda: 11.2, driver: 460.27.03, gcc: 10, cxx: 17, default_sm: 52}
  - {cuda: 11.3, driver: 465.19.01, gcc: 10, cxx: 17, default_sm: 52}
  - {cuda: 11.4, driver: 470.42.01, gcc: 10, cxx: 17, default_sm: 52}
  - {cuda: 11.4.1, driver: 470.57.02, gcc: 11, cxx: 17, default_sm: 52}
  - {cuda: 11.5, driver: 495.29.05, gcc: 11, cxx: 17, default_sm: 52}
  - {cuda: 11.6, driver: 510.39.01, gcc: 11, cxx: 17, default_sm: 52}
  - {cuda: 11.7, driver: 515.43.04, gcc: 11, cxx: 17, default_sm: 52}
  - {cuda: 11.8, driver: 520.61.05, gcc: 11, cxx: 17, default_sm: 52}
  - {cuda: 12.0, driver: 525.60.13, gcc: 12, cxx: 20, default_sm: 52}
  - {cuda: 12.1, driver: 530.30.02, gcc: 12, cxx: 20, default_sm: 52}
  - {cuda: 12.2, driver: 535.54.03, gcc: 12, cxx: 20, default_sm: 52}
  - {cuda: 12.3, driver: 545.23.06, gcc: 12, cxx: 20, default_sm: 52}
  - {cuda: 12.4, driver: 550.54.14, gcc: 13, cxx: 20, default_sm: 52}
  - {cuda: 12.5, driver: 555.42.02, gcc: 13, cxx: 20, default_sm: 52}
  - {cuda: 12.6, driver: 560.28.03, gcc: 13, cxx: 20, default_sm: 52}
  - {cuda: 12.8, driver: 570.26, gcc: 14, cxx: 20, default_sm: 52}
  - {cuda: 12.9, driver: 575.51.03, gcc: 14, cxx: 20, default_sm: 52}
  - {cuda: 13.0, driver: 580.65.06, gcc: 15, cxx: 20, default_sm: 75}
  - {cuda: 13.1, driver: 590.44.01, gcc: 15, cxx: 20, default_sm: 75}
  - {cuda: 13.2, driver: 595.45.04, gcc: 15, cxx: 20, default_sm: 75}
  - {cuda: 13.3, driver: 610.43.02, cxx: 20, default_sm: 75}

# Machine code from any toolkit of that major version runs on this driver; PTX does not.
minor_compatible_drivers: {11: 450.80.02, 12: 525.60.13, 13: 580}

# The first and last toolkit that builds for each architecture, oldest architecture first.
architectures:
  - {sm: 10, generation: Tesla, first: 1.0, last: 6.0}
  - {sm: 11, generation: Tesla, first: 1.0, last: 6.5}
  - {sm: 12, generation: Tesla, first: 2.0, last: 6.5}
  - {sm: 13, generation: Tesla, first: 2.1, last: 6.5}
  - {sm: 20, generation: Fermi, first: 3.0, last: 8.0}
  - {sm: 21, generation: Fermi, first: 3.2, last: 8.0}
  - {sm: 30, generation: Kepler, first: 4.2, last: 10.2}
  - {sm: 32, generation: Kepler, first: 6.0, last: 10.2}
  - {sm: 35, generation: Kepler, first: 5.0, last: 11.8}
  - {sm: 37, generation: Kepler, first: 6.5, last: 11.8}
  - {sm: 50, generation: Maxwell, first: 6.0, last: 12.9}
  - {sm: 52, generation: Maxwell, first: 6.5, last: 12.9}
  - {sm: 53, generation: Maxwell, first: 7.0, last: 12.9}
  - {sm: 60, generation: Pascal, first: 8.0, last: 12.9}
  - {sm: 61, generation: Pascal, first: 8.0, last: 12.9}
  - {sm: 62, generation: Pascal, first: 8.0, last: 12.9}
  - {sm: 70, generation: Volta, first: 9.0, last: 12.9}
  - {sm: 72, generation: Volta, first: 9.1, last: 12.9}
  - {sm: 75, generation: Turing, first: 10.0}
  - {sm: 80, generation: Ampere, first: 11.0}
  - {sm: 86, generation: Ampere, first: 11.1}
  - {sm: 87, generation: Ampere, first: 11.4}
  - {sm: 88, generation: Ampere, first: 13.0}
  - {sm: 89, generation: Ada, first: 11.8}
  - {sm: 90, generation: Hopper, first: 11.8}
  - {sm: 100, generation: Blackwell, first: 12.8}
  - {sm: 101, generation: Blackwell, first: 12.8, last: 12.9}
  - {sm: 103, generation: Blackwell, first: 12.9}
  - {sm: 110, generation: Blackwell, first: 13.0}
  - {sm: 120, generation: Blackwell, first: 12.8}
  - {sm: 121, generation: Blackwell, first: 12.9}
