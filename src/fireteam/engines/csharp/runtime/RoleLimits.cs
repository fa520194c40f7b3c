#nullable disable

namespace Fireteam.Internal
{
    using System;
    using System.Linq;

    /// <summary>Deals whole agents out among roles, within the least and most for each.</summary>
    internal sealed class RoleLimits
    {
        const int MaxTeamSize = 10_000;

        public readonly int[] Least, Most;

        public RoleLimits(LearnerOptions options)
        {
            string[] roles = options.Roles;
            Least = Array.ConvertAll(roles, r => options.Least.TryGetValue(r, out int n) ? n : 0);
            Most = Array.ConvertAll(
                roles, r => options.Most.TryGetValue(r, out int n) ? n : MaxTeamSize);
            for (int role = 0; role < roles.Length; role++)
            {
                if (Least[role] < 0 || Most[role] < 0 || Most[role] > MaxTeamSize)
                    throw new FireteamException(
                        $"the limits of '{roles[role]}' should be from 0 to 10,000");
                if (Least[role] > Most[role])
                    throw new FireteamException(
                        $"least: '{roles[role]}' needs {Least[role]}, " +
                        $"but its most is {Most[role]}");
            }
        }

        public void RequireRoom(int agents)
        {
            if (agents < 0 || agents > MaxTeamSize)
                throw new FireteamException(
                    $"agents: should be a whole number from 0 to 10,000, not {agents}");
            if (agents > Most.Sum())
                throw new FireteamException(
                    $"most: the roles have room for {Most.Sum()}, not {agents}");
        }

        public void RequireEnough(int agents)
        {
            if (agents < Least.Sum())
                throw new FireteamException(
                    $"least: the roles need {Least.Sum()}, and the team has {agents}");
        }

        /// <summary>
        /// The counts within the limits that are nearest to the shares. Too few agents for every
        /// least are shared out in proportion to those.
        /// </summary>
        public int[] Deal(double[] shares, int agents)
        {
            if (agents < Least.Sum())
                return WholeAgents(Array.ConvertAll(Least, least => (double)least), agents);
            int[] counts = WholeAgents(shares, agents)
                .Select((count, role) => Math.Min(Math.Max(count, Least[role]), Most[role]))
                .ToArray();
            while (counts.Sum() != agents)
            {
                int step = Math.Sign(agents - counts.Sum());
                int[] bounds = step > 0 ? Most : Least;
                int neediest = Enumerable.Range(0, counts.Length)
                    .Where(role => counts[role] != bounds[role])
                    .OrderBy(role => Math.Round(step * (counts[role] - shares[role] * agents), 9))
                    .First();
                counts[neediest] += step;
            }
            return counts;
        }

        /// <summary>Whether a role may have so many units. Limits are rounded outward.</summary>
        public bool Allows(int role, int count, int agents, int units) =>
            agents <= units
                ? count >= Least[role] && count <= Most[role]
                : count >= Least[role] * units / agents &&
                    count <= (Most[role] * units + agents - 1) / agents;

        /// <summary>Rounds by largest remainder. Of equal ones, the later role's wins.</summary>
        static int[] WholeAgents(double[] shares, int agents)
        {
            double total = shares.Sum();
            double[] exact = Array.ConvertAll(shares, share => share * agents / total);
            int[] counts = Array.ConvertAll(exact, value => (int)(value + 1e-9));
            var byRemainder = Enumerable.Range(0, counts.Length)
                .OrderBy(role => Math.Round(exact[role] - counts[role], 9));
            foreach (int role in byRemainder.Reverse().Take(agents - counts.Sum()).ToArray())
                counts[role]++;
            return counts;
        }
    }
}
