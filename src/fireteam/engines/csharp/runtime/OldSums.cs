#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// The beliefs of format 1, which were the sums of a regression with other terms: a constant,
    /// the roles' shares, and their curves. This follows fireteam's own conversion.
    /// </summary>
    internal sealed class OldSums
    {
        const int MostSplits = 300;

        // These are faded sums over the visits to each state. Chain counts how they ended: in each
        // state, in our point, or in theirs. The others add up the products of their terms, their
        // terms times their credit, and the terms of those given up.
        public double[][] Chain, Credits, Stalls;
        public double[][][] Products;

        /// <summary>Fills new beliefs, and throws if the sums are not sound.</summary>
        public void Fill(Beliefs beliefs, LearnerOptions options)
        {
            int roles = options.Roles.Length, size = 1 + 2 * roles;
            double[] overall = Each(size, at =>
                at == 0 ? 0.1 : at <= roles ? 1 : Math.Pow(options.Curvature, -2));
            double[] precision = Each(size, at => overall[at] / Math.Pow(options.Variety, 2));
            double[] inAll = Fit(Products, overall, Each(size, at => Credits.Sum(sum => sum[at])));
            List<double[]> splits = Splits(roles, options.TeamSize);
            bool isBlank = Credits.All(sums => sums.All(sum => sum == 0));
            FillValues(beliefs);
            beliefs.StatedBest = new double[Chain.Length][];
            for (int state = 0; state < Chain.Length; state++)
            {
                // A credit was the change in the chance of scoring next, plus the weighted sign.
                double scale = 1 + 2 * options.SignWeight;
                double[] evidence =
                    Each(size, at => (Credits[state][at] + precision[at] * inAll[at]) / scale);
                double[][][] own = { Products[state] };
                double[] weights = Fit(own, precision, evidence);
                double[] stalls = Fit(own, precision, Stalls[state]);
                if (beliefs.Visits[state] > 0) Adopt(beliefs, state, splits, weights, stalls);
                beliefs.StatedBest[state] =
                    isBlank ? options.FirstShares() : Best(splits, weights, stalls);
            }
        }

        /// <summary>Each state had half an imagined point for each side.</summary>
        void FillValues(Beliefs beliefs)
        {
            int states = Chain.Length;
            double[] chances = Solve(
                (state, next) => (state == next ? Chain[state].Sum() + 1 : 0) - Chain[state][next],
                Each(states, state => Chain[state][states] + 0.5));
            beliefs.Values = Array.ConvertAll(chances, chance => Clamp(chance, 0, 1));
            beliefs.Visits = Array.ConvertAll(Products, of => Math.Ceiling(Math.Max(of[0][0], 0)));
            (beliefs.Judged, beliefs.Form) = (beliefs.Visits.Sum(), beliefs.Values.Average());
        }

        /// <summary>Has a regression hold the saved weights, as firmly as is warranted.</summary>
        void Adopt(
            Beliefs beliefs, int state, List<double[]> splits, double[] saved, double[] stalls)
        {
            Regression regression = beliefs.Regressions[state];
            int roles = splits[0].Length;
            double visits = beliefs.Visits[state];
            // The old evidence was noisier, so an old visit counts as 0.3 of a new one.
            double noise = 0.25 * splits.Count / (0.3 * Math.Min(visits, 1000));
            foreach (double[] shares in splits)
                regression.Observe(Terms.Of(shares), 0, Clamp(Worth(shares, stalls), 0, 1), noise);
            double atEven = Worth(Each(roles, _ => 1.0 / roles), saved);
            double usual = Regression.Dot(Products[state][0], saved) / visits;
            double[] weights = Terms.Weights(
                beliefs.Values[state] - 0.5 + atEven - usual,
                Each(roles, role => saved[1 + role]),
                Each(roles, role => 2 * saved[1 + roles + role]));
            // Today's prior keeps a say where the evidence is thin.
            double[] prior = beliefs.Prior, spread = regression.Spread(prior);
            regression.Results = Each(weights.Length, at =>
                Clamp(weights[at] + prior[at] * 10 / (10 + visits), -1e3, 1e3) - spread[at]);
        }

        /// <summary>The saved learner passed over the splits that stalled more.</summary>
        static double[] Best(List<double[]> splits, double[] weights, double[] stalls)
        {
            double safest = splits.Min(shares => Worth(shares, stalls));
            return splits.Where(shares => Worth(shares, stalls) <= safest + 0.15)
                .OrderByDescending(shares => Worth(shares, weights)).First();
        }

        static double Worth(double[] shares, double[] weights) =>
            weights[0] + shares.Select((share, role) => share * weights[1 + role] +
                2 * share * (1 - share) * weights[1 + shares.Length + role]).Sum();

        /// <summary>Every split of the agents or, if there are many, of a smaller team.</summary>
        static List<double[]> Splits(int roles, int teamSize)
        {
            int agents = Math.Min(Math.Max(teamSize, 1), MostSplits);
            while (Deals(roles, agents).Skip(MostSplits).Any()) agents--;
            return Deals(roles, agents)
                .Select(counts => counts.Select(count => (double)count / agents).ToArray())
                .ToList();
        }

        static IEnumerable<IEnumerable<int>> Deals(int roles, int agents) =>
            roles == 1
                ? new[] { new[] { agents } }
                : Enumerable.Range(0, agents + 1).SelectMany(
                    left => Deals(roles - 1, left).Select(rest => rest.Prepend(agents - left)));

        /// <summary>Solves a regression on summed products, with this prior precision.</summary>
        static double[] Fit(double[][][] products, double[] precision, double[] evidence) =>
            Solve(
                (row, at) => (row == at ? precision[row] : 0) + products.Sum(each => each[row][at]),
                evidence);

        /// <summary>Gauss-Jordan elimination. Sound sums give it only positive pivots.</summary>
        static double[] Solve(Func<int, int, double> matrix, double[] vector)
        {
            int size = vector.Length;
            double[][] rows = vector
                .Select((end, row) => Each(size + 1, at => at < size ? matrix(row, at) : end))
                .ToArray();
            for (int pivot = 0; pivot < size; pivot++)
            {
                double[] above = rows[pivot];
                if (!(above[pivot] > 1e-30)) throw new FireteamException("the sums are not sound");
                foreach (double[] row in rows.Where(row => row != above))
                {
                    double factor = row[pivot] / above[pivot];
                    for (int at = pivot; at <= size; at++) row[at] -= factor * above[at];
                }
            }
            return Each(size, row => rows[row][size] / rows[row][row]);
        }

        static double[] Each(int count, Func<int, double> value) =>
            Enumerable.Range(0, count).Select(value).ToArray();

        static double Clamp(double value, double low, double high) =>
            Math.Min(Math.Max(value, low), high);
    }
}
