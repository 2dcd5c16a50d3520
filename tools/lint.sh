#!/usr/bin/env bash
# clang-format, shellcheck, mypy and clang-tidy over the whole project, tests included.
#
#   tools/lint.sh [CUDA]    with a CUDA 12.0 folder, which clang 14 can read, also the benchmark
set -euo pipefail
cd "$(dirname "$0")/.."

echo "== clang-format"
git ls-files -z '*.[ch]pp' '*.cu' '*.cuh' '*.[ch]' | xargs -0 clang-format --dry-run -Werror

echo "== shellcheck"
# Seeds are faulty on purpose, and stored runs must stay as they were written.
git ls-files -z '*.sh' .ci/run data/completion/bash ':!tests/fixtures' ':!tests/fuzz/seeds' |
    xargs -0 shellcheck -x

echo "== mypy"
# The examples import PyTorch, which the lint does not install.
git ls-files -z '*.py' ':!tests' | xargs -0 mypy --strict --ignore-missing-imports --cache-dir=build/mypy

echo "== clang-tidy"
# tidy OPTION... reads the names of the files, one a line.
tidy() { xargs -d '\n' -I FILE -P "$(nproc)" clang-tidy --quiet FILE "$@" 2> >(grep -v ' generated' >&2); }

# Most of clang-tidy's time goes on the headers, so it reads each of the launcher's folders as one file.
cmake --preset dev -B build/tidy -DGPUJOB_UNITY=ON --log-level=WARNING >/dev/null
touch build/tidy/launcher/embedded_files.cpp # only data, which a build would generate
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/tidy/compile_commands.json |
    grep -F -e "$PWD/launcher/" -e "$PWD/build/tidy/launcher/" |
    tidy -p build/tidy --checks=-bugprone-suspicious-include

# Each file must also compile alone, and these checks see only the file that is being compiled.
cmake --preset dev --log-level=WARNING >/dev/null
git ls-files 'launcher/*.cpp' |
    tidy -p build/dev --checks='-*,clang-diagnostic-*,misc-unused-using-decls,bugprone-suspicious-include'
git ls-files 'tests/*.cpp' | tidy -p build/dev

if (($# > 0)); then
    # The benchmark's headers are C++03 where the program for old toolkits shares them.
    benchmark=(--checks=-modernize-use-nullptr -- -std=c++11 -Ibenchmarks)
    git ls-files 'benchmarks/*.cpp' | tidy "${benchmark[@]}" -isystem "$1/include"
    # clang's CUDA prelude includes these; the benchmark uses neither textures nor cuRAND.
    mkdir -p build/absent
    touch build/absent/{texture_fetch_functions.h,curand_mtgp32_kernel.h}
    # CUDA's macro of this name breaks libstdc++.
    echo '#undef __noinline__' >build/absent/undefine.h
    git ls-files 'benchmarks/*.cu' | tidy "${benchmark[@]}" -x cuda --cuda-host-only -nocudalib \
        --cuda-path="$1" -Xclang -target-sdk-version=11.5 \
        -Wno-unknown-cuda-version -Ibuild/absent -include undefine.h \
        -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__
fi
