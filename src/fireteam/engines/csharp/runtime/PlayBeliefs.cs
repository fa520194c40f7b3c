#nullable disable

namespace Fireteam.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// What is believed, in one state, about how often each play beats the present opponent. A
    /// Kalman filter keeps a normal distribution over the plays' win rates. This follows
    /// PlayBeliefs in fireteam, step for step.
    /// </summary>
    internal sealed class PlayBeliefs
    {
        // A new opponent shows this much of the differences that the known ones showed.
        const double Trust = 0.5;
        // The variance of a new opponent's strength, which moves all win rates together, and of
        // what the table cannot foresee about each play.
        const double StrengthVariance = 0.005, PlayVariance = 0.05;
        // The variance of one round's result about its play's win rate.
        const double ResultVariance = 0.12;
        // The chance that the opponent changes before any one round.
        const double Change = 0.02;
        // Each round moves the usual win rates so far toward the present ones.
        const double Drift = 0.005;
        // A play's recent share of the rounds reaches back over about five of them.
        const double Recency = 0.2;

        public readonly double[] Rates, RecentShares;
        public readonly double[,] Covariance;
        readonly double[] usualRates;
        readonly double[,] usualCovariance;

        public PlayBeliefs(IReadOnlyList<Play> plays)
        {
            double[][] table = Filled(plays);
            double[] means = table.Select(row => row.Average()).ToArray();
            double overall = means.Average();
            usualRates = means.Select(mean => overall + Trust * (mean - overall)).ToArray();
            usualCovariance = new double[plays.Count, plays.Count];
            // Plays that did well against the same opponents rise and fall together.
            for (int row = 0; row < plays.Count; row++)
            for (int column = 0; column < plays.Count; column++)
            {
                double together = table[row]
                    .Zip(table[column], (a, b) => (a - means[row]) * (b - means[column]))
                    .Average();
                usualCovariance[row, column] =
                    together + StrengthVariance + (row == column ? PlayVariance : 0);
            }
            Rates = (double[])usualRates.Clone();
            Covariance = (double[,])usualCovariance.Clone();
            RecentShares = new double[plays.Count];
        }

        /// <summary>Takes in a round's result, and then allows for a change of opponent.</summary>
        public void Learn(int play, double result)
        {
            double spread = Covariance[play, play] + ResultVariance;
            double surprise = result - Rates[play];
            double[] shared = new double[Rates.Length], gaps = new double[Rates.Length];
            for (int row = 0; row < Rates.Length; row++)
            {
                shared[row] = Covariance[play, row];
                Rates[row] += shared[row] / spread * surprise;
                gaps[row] = usualRates[row] - Rates[row];
            }
            // These are the mean and covariance of a mixture of the present opponent and a new one.
            for (int row = 0; row < Rates.Length; row++)
            {
                for (int column = 0; column < Rates.Length; column++)
                {
                    double kept = Covariance[row, column] - shared[row] / spread * shared[column];
                    double fresh =
                        usualCovariance[row, column] + (1 - Change) * gaps[row] * gaps[column];
                    Covariance[row, column] = kept + Change * (fresh - kept);
                }
                Rates[row] += Change * gaps[row];
                usualRates[row] -= Drift * gaps[row];
                RecentShares[row] *= 1 - Recency;
            }
            RecentShares[play] += Recency;
        }

        /// <summary>A gap gets the mean of its column. A table with no columns gets one.</summary>
        static double[][] Filled(IReadOnlyList<Play> plays)
        {
            var wins = plays.Select(play => play.Wins.DefaultIfEmpty().ToArray()).ToArray();
            var usual = wins[0].Select((_, at) => wins.Average(row => row[at]) ?? 0.5).ToArray();
            return wins.Select(row => row.Select((share, at) => share ?? usual[at]).ToArray())
                .ToArray();
        }
    }
}
