#nullable disable

namespace Fireteam.Internal
{
    using System;

    /// <summary>
    /// What a split does when it is held through every state, and when to go by that. Where states
    /// are quick and orders slow, a split bears its fruit in the states after its own. One cautious
    /// regression over all visits then forecasts better than those of the states. The two forecasts
    /// are weighed by stacking (Wolpert, 1992).
    /// </summary>
    internal sealed class Holding
    {
        // The effects sought are small, so a visit's error is taken to have this many times its
        // variance, the prior pulls this much as hard, and the memory is this many times as long.
        const double Caution = 20, Pull = 0.07, Patience = 100;
        // A state's usual result reaches back over about this many visits.
        const double Span = 400;

        public readonly double[] Prior;
        // This relates a split, in any state, to how far its result lies from the usual one there.
        public Regression Regression;
        public double[] Usual, Visits;
        // These faded sums tell how far the states' forecasts have departed from this one's, and
        // how far the results bore that out.
        public double Claimed, Confirmed;

        public Holding(int states, double[] prior)
        {
            Prior = Array.ConvertAll(prior, mean => Pull * mean);
            Regression = new Regression(prior.Length);
            (Usual, Visits) = (new double[states], new double[states]);
        }

        /// <summary>The weight, from 0 to 1, that the states' regressions have earned.</summary>
        public double TrustInStates(bool areOrdersSlow)
        {
            double imagined = areOrdersSlow ? 6 : 20; // Their first, full trust rests on this.
            double share = (imagined + Confirmed) / (imagined + Claimed);
            // Their weights are much the larger, so a small share of them would still drown these.
            return Math.Pow(Math.Min(Math.Max(share, 0), 1), 2);
        }

        public double Forecast(int state, double[] terms) =>
            Usual[state] + Regression.Predict(terms, Prior);

        public void Learn(int state, double[] terms, double result, double variance, double memory)
        {
            double error = result - Usual[state];
            Regression.Observe(terms, error, 0, Caution * variance);
            Regression.Fade(1 - 1 / (Patience * memory));
            Visits[state]++;
            Usual[state] += error / Math.Min(Visits[state] + 2, Span);
        }

        /// <summary>Notes how a result bore out its state's forecast, and that if held.</summary>
        public void Compare(double[] forecasts, double result, double variance, double memory)
        {
            double kept = 1 - 1 / memory, claim = forecasts[0] - forecasts[1];
            Claimed = kept * Claimed + claim * claim / variance;
            Confirmed = kept * Confirmed + claim * (result - forecasts[1]) / variance;
        }
    }
}
