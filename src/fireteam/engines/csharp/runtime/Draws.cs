namespace Fireteam.Internal
{
    using System;

    /// <summary>Random numbers that every runtime repeats.</summary>
    internal static class Draws
    {
        public const ulong Modulus = 2_147_483_647;

        /// <summary>
        /// Numbers from -1 to 1, by MINSTD (Park, Miller and Stockmeyer, 1993). Each decision has
        /// its own, so no generator has to be saved.
        /// </summary>
        public static double[] Make(ulong seed, ulong decision, int count)
        {
            ulong state = (seed % Modulus * 48_271 + decision) % Modulus;
            // Squaring keeps the streams of neighbouring decisions from moving in step.
            for (int turn = 0; turn < 3; turn++) state = (state * state + 1_234_567) % Modulus;
            var draws = new double[count];
            for (int at = 0; at < count; at++)
            {
                state = Math.Max(state, 1) * 48_271 % Modulus;
                draws[at] = state * (2.0 / Modulus) - 1;
            }
            return draws;
        }
    }
}
