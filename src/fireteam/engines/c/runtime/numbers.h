/* Arithmetic that gives the same answers in a game that is built with -ffast-math or /fp:fast.
 *
 * Those flags let a compiler reorder sums, and assume that no value is NaN or infinite. The pragmas
 * below turn them off until the end of fireteam.h. Clang obeys its pragma only in part, so the
 * runtime also makes and tests such values by their bits. It must not use NAN, HUGE_VAL, isnan or
 * isfinite, or count on a comparison with NaN to be false. */

/* The standard headers come first, so that their own functions keep the game's flags. */
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC optimize("no-fast-math", "fp-contract=off")
#elif defined(_MSC_VER)
#pragma float_control(precise, on, push)
#endif

#define FIRETEAM__SIGN_BIT UINT64_C(0x8000000000000000)
#define FIRETEAM__INFINITY_BITS UINT64_C(0x7FF0000000000000)

/* The copy is volatile so that the compiler can assume nothing about these bits. */
static inline uint64_t fireteam__bits_of(double value) {
    volatile double copy = value;
    double kept = copy;
    uint64_t bits;
    memcpy(&bits, &kept, sizeof bits);
    return bits;
}

static inline double fireteam__from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    volatile double copy = value;
    return copy;
}

static inline double fireteam__nan(void) {
    volatile uint64_t bits = UINT64_C(0x7FF8000000000000);
    return fireteam__from_bits(bits);
}

static inline bool fireteam__is_nan(double value) {
    return (fireteam__bits_of(value) & ~FIRETEAM__SIGN_BIT) > FIRETEAM__INFINITY_BITS;
}

static inline bool fireteam__is_finite(double value) {
    return (fireteam__bits_of(value) & ~FIRETEAM__SIGN_BIT) < FIRETEAM__INFINITY_BITS;
}

/* Whether the value is a finite number from `low` to `high`. */
static inline bool fireteam__is_within(double value, double low, double high) {
    return fireteam__is_finite(value) && value >= low && value <= high;
}

/* Every value in a tree is finite: an overflow is the largest double, and NaN is 0. */
static inline double fireteam__finite(double value) {
    if (fireteam__is_finite(value)) return value;
    if (fireteam__is_nan(value)) return 0;
    return fireteam__bits_of(value) & FIRETEAM__SIGN_BIT ? -DBL_MAX : DBL_MAX;
}

/* Whether the processor takes the tiniest numbers for 0, as it does throughout a program that is
 * linked with -ffast-math. A tree that divides by one of those would then decide otherwise. */
static inline bool fireteam__flushes_to_zero(void) { return fireteam__from_bits(1) <= 0; }
