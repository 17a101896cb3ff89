#!/bin/sh
# Joins the parts of OpenBLAS and LAPACKE that the library calls into one object of its own, which
# shares nothing with a BLAS that the host has loaded. Usage: bundle_openblas.sh OBJECT
# shellcheck disable=SC2046,SC2086 # lists of words
set -eu
object=$1
: "${CC:=cc}" "${NM:=nm}" "${OBJCOPY:=objcopy}" "${PKG_CONFIG:=pkg-config}"

# Every routine that the library may call.
routines="cblas_sgemm cblas_dgemm LAPACKE_dgesvj_work LAPACKE_dppsv_work LAPACKE_dpptrf_work
          LAPACKE_dpotrf_work LAPACKE_dtrtri_work"

# What OpenBLAS calls, and the function of blas_runtime.c that answers in its place.
redirections="blas_memory_alloc=blas_take_buffer blas_memory_free=blas_return_buffer
              malloc=blas_take_bytes free=blas_return_bytes getenv=blas_setting
              _gfortran_concat_string=blas_join_strings"

openblas=$($PKG_CONFIG --variable=libdir openblas)/libopenblas.a
lapacke=$($PKG_CONFIG --variable=libdir lapacke)/liblapacke.a
[ -f "$lapacke" ] || lapacke= # some builds of OpenBLAS hold it

# Of the x86-64 kernels, three sets are kept, as for VECTORISED. The others would add 20 MB.
kernels=$($NM "$openblas" 2>/dev/null | sed -n 's/.* D gotoblas_\([A-Z0-9_]*\)$/\1/p')
aliases=
case $kernels in *SKYLAKEX*)
    for kernel in $kernels; do
        case $kernel in
            PRESCOTT | HASWELL | SKYLAKEX) continue ;;
            COOPERLAKE | SAPPHIRERAPIDS) kept=SKYLAKEX ;;
            ZEN) kept=HASWELL ;;
            *) kept=PRESCOTT ;;
        esac
        aliases="$aliases -Wl,--defsym,gotoblas_$kernel=gotoblas_$kept"
    done ;;
esac

$CC -r -nostdlib $aliases $(printf ' -u %s' $routines) \
    $(for pair in $redirections; do echo "-Wl,--wrap=${pair%=*}"; done) \
    $lapacke "$openblas" -o "$object.whole"

# OpenBLAS's destructor goes too: at exit it would take the kernels from threads still at work.
$OBJCOPY $(printf ' --keep-global-symbol=%s' $routines) --remove-section='.fini_array*' \
    $(printf ' --redefine-sym __wrap_%s' $redirections) "$object.whole" "$object"
rm "$object.whole"
