/* Random numbers that every runtime repeats. */

#include "numbers.h"

#define FIRETEAM__MODULUS 2147483647u

/* Numbers from -1 to 1, by MINSTD (Park, Miller and Stockmeyer, 1993). Each decision has its own,
 * so no generator has to be saved. */
static inline void fireteam__draw(uint64_t seed, uint64_t decision, int count, double *draws) {
    uint64_t state = (seed % FIRETEAM__MODULUS * 48271 + decision) % FIRETEAM__MODULUS;
    /* Squaring keeps the streams of neighbouring decisions from moving in step. */
    for (int turn = 0; turn < 3; turn++) state = (state * state + 1234567) % FIRETEAM__MODULUS;
    for (int at = 0; at < count; at++) {
        state = (state ? state : 1) * 48271 % FIRETEAM__MODULUS;
        draws[at] = (double)state * (2.0 / FIRETEAM__MODULUS) - 1;
    }
}
