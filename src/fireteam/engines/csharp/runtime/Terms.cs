#nullable disable

namespace Fireteam.Internal
{
    using System;

    /// <summary>
    /// The terms by which the learner describes a split, and the best split under their weights.
    /// Each role has three measures: its share, a curve that peaks where it has half the team, and
    /// whether it is empty. Three more terms serve the whole split: a constant, how mixed it is,
    /// and how many roles it fills. Each term is multiplied by the prior deviation of its weight.
    /// </summary>
    internal static class Terms
    {
        public const int Level = 0, Mixing = 1, Filling = 2, FirstOfRoles = 3;
        const double LevelScale = 0.32, ShareScale = 2.24, CurveScale = 0.25, EmptyScale = 0.28,
            FillingScale = 0.25;
        /// <summary>A larger team is dealt out in this many equal parts.</summary>
        const int MostUnits = 32;

        public static double[] Of(double[] shares)
        {
            var terms = new double[FirstOfRoles + 3 * shares.Length];
            terms[Level] = LevelScale;
            for (int role = 0; role < shares.Length; role++)
            {
                int own = FirstOfRoles + 3 * role;
                var part = PartOf(shares[role], shares.Length);
                (terms[own], terms[own + 1], terms[own + 2]) = (part.Share, part.Curve, part.Empty);
                terms[Mixing] += part.Mixing;
                terms[Filling] += part.Filling;
            }
            return terms;
        }

        /// <summary>Weights with this level at the even split, and these roles' terms.</summary>
        public static double[] Weights(double level, double[] slopes, double[] curves)
        {
            var weights = new double[FirstOfRoles + 3 * slopes.Length];
            weights[Level] = level / LevelScale;
            for (int role = 0; role < slopes.Length; role++)
            {
                weights[FirstOfRoles + 3 * role] = slopes[role] * slopes.Length / ShareScale;
                weights[FirstOfRoles + 3 * role + 1] = curves[role] / CurveScale;
            }
            return weights;
        }

        /// <summary>Weights under which the first split is best, and wins half the time.</summary>
        public static double[] Prior(double[] first, double curvature)
        {
            int roles = first.Length;
            double pull = 1.75 * curvature * Math.Sqrt(roles);
            var weights = new double[FirstOfRoles + 3 * roles];
            (weights[Mixing], weights[Filling]) = (pull, 0.8);
            for (int role = 0; role < roles; role++)
            {
                int own = FirstOfRoles + 3 * role;
                weights[own] = 2 * pull * (first[role] - 1.0 / roles) * roles / ShareScale;
                weights[own + 2] = first[role] > 0 ? 0 : -0.2 / EmptyScale;
            }
            weights[Level] = -Regression.Dot(weights, Of(first)) / LevelScale;
            return weights;
        }

        /// <summary>The shares that weigh most, by dynamic programming (Bellman, 1957).</summary>
        public static double[] BestShares(double[] weights, RoleLimits limits, int agents)
        {
            int roles = limits.Least.Length, units = Math.Min(Math.Max(agents, 1), MostUnits);
            // For each number of units: the best total of the roles so far, and what the last gets.
            double[] best = new double[units + 1], worths = new double[units + 1];
            var given = new int[roles, units + 1];
            for (int total = 1; total <= units; total++) best[total] = double.NegativeInfinity;
            for (int role = 0; role < roles; role++)
            {
                // Later roles pay a little more for a unit, so that rounding never settles a tie.
                for (int count = 0; count <= units; count++)
                    worths[count] = Worth(weights, role, (double)count / units, roles) -
                        1e-9 * role * count - (limits.Allows(role, count, agents, units) ? 0 : 1e9);
                for (int total = units; total >= 0; total--)
                {
                    best[total] += worths[0];
                    for (int count = 1; count <= total; count++)
                    {
                        double option = best[total - count] + worths[count];
                        if (option > best[total])
                            (best[total], given[role, total]) = (option, count);
                    }
                }
            }
            var shares = new double[roles];
            for (int role = roles - 1, left = units; role >= 0; role--)
            {
                shares[role] = (double)given[role, left] / units;
                left -= given[role, left];
            }
            return shares;
        }

        static double Worth(double[] weights, int role, double share, int roles)
        {
            int own = FirstOfRoles + 3 * role;
            var part = PartOf(share, roles);
            return weights[own] * part.Share + weights[own + 1] * part.Curve +
                weights[own + 2] * part.Empty + weights[Mixing] * part.Mixing +
                weights[Filling] * part.Filling;
        }

        /// <summary>What one role with this share adds to its own terms and to the rest.</summary>
        static (double Share, double Curve, double Empty, double Mixing, double Filling) PartOf(
            double share, int roles)
        {
            double even = 1.0 / roles, curve = share * (1 - share) - even * (1 - even);
            double empty = share > 0 ? 0 : -even;
            return (ShareScale * even * (share - even), CurveScale * curve, EmptyScale * empty,
                curve, FillingScale * empty);
        }
    }
}
